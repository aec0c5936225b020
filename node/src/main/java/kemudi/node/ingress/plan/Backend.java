package kemudi.node.ingress.plan;

import kemudi.model.ingress.Handling;

/// One site as a proxy sees it, without its pods.
///
/// @param name stays the same for as long as one object has the host and path
/// @param protocol never [Handling.Protocol#AS_DECLARED]
/// @param verifiedName for a pod that the cluster's CA must vouch for, the name that it must bear
/// @param gap the hop to blame whenever there are no members
public record Backend(
    String name,
    String host,
    String path,
    boolean exact,
    Handling handling,
    Handling.Protocol protocol,
    String verifiedName,
    Gap gap) {
  /// What can be missing between a site and its pods.
  public enum Gap {
    SERVICE,
    EXTERNAL_NAME,
    PORT,
    WEIGHT,
    READY_PODS
  }

  public boolean passesThrough() {
    return protocol == Handling.Protocol.PASSTHROUGH;
  }
}
