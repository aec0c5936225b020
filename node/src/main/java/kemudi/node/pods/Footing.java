package kemudi.node.pods;

/// What a node's pods stand on.
public enum Footing {
  /// A machine: volumes are files, static pods are read, and pods are remembered over a restart.
  MACHINE,
  /// The API alone, as for a simulated node.
  API_ALONE
}
