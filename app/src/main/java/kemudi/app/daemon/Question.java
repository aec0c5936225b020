package kemudi.app.daemon;

/// What a command may ask the running daemon.
public enum Question {
  /// Answered once everything on this machine answers, with a `token` for the registry.
  READY,
  /// The cluster's `nodes` and counts of its `pods`.
  STATUS,
  /// The `text` of a kubeconfig for the user that the argument names, or for the administrator.
  KUBECONFIG
}
