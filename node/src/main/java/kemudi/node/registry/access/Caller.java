package kemudi.node.registry.access;

import kemudi.model.api.authentication.UserInfo;

/// Whoever sent a request.
public sealed interface Caller {
  /// Someone without a login, who is `local` if on loopback.
  record Anonymous(boolean local) implements Caller {}

  record User(UserInfo info) implements Caller {}

  /// This node's container runtime. It pulls anything, as each pod was checked before.
  record ContainerRuntime() implements Caller {}
}
