package kemudi.server.traffic;

import java.util.Locale;
import java.util.Set;
import kemudi.server.auth.Access;
import kemudi.server.auth.User;

/// A class of requests with places of its own, so that a flood of one class holds up no other.
public enum Lane {
  /// Heartbeats, leader elections and health checks, without which a busy cluster would take itself
  /// apart.
  LEASES(16, Integer.MAX_VALUE),

  /// Watches, logs, sessions and the transfer of images, which mostly wait.
  STREAMS(10_000, 30_000),

  /// Everything else.
  REQUESTS(128, 512);

  private static final Set<String> STREAMING =
      Set.of("attach", "exec", "instantiatebinary", "log", "portforward", "proxy");

  private static final Set<String> HEALTH = Set.of("/healthz", "/livez", "/readyz");

  final int perCaller;
  final int total;

  Lane(int perCaller, int total) {
    this.perCaller = perCaller;
    this.total = total;
  }

  public static Lane of(User user, Access access) {
    boolean node = user.groups().contains("system:nodes");
    if (!(access instanceof Access.ToResource to)) {
      boolean health = access instanceof Access.ToPath(_, var path) && HEALTH.contains(path);
      return health ? LEASES : node ? STREAMS : REQUESTS;
    }
    if (to.verb().equals("watch") || STREAMING.contains(to.subresource())) {
      return STREAMS;
    }
    boolean lease =
        to.group().equals("coordination.k8s.io")
            && !to.verb().equals("list")
            && !to.verb().equals("deletecollection");
    return lease || (node && to.resource().equals("nodes") && !to.name().isEmpty())
        ? LEASES
        : REQUESTS;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
