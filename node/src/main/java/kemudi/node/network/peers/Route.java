package kemudi.node.network.peers;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// One route that we keep.
///
/// @param gateway 0.0.0.0 for none
/// @param options the rest of its `ip route` command
public record Route(Cidr target, IpAddress gateway, String options) {
  /// Marks our routes, so that they can be told from anyone else's with no daemon running.
  public static final String PROTOCOL = "107";

  /// Without it, a host with no default route could not even begin a call to a Service.
  static Route toServices(Cidr services, IpAddress self) {
    return new Route(services, IpAddress.ANY, "dev lo src " + self);
  }

  /// A packet for a pod that is gone fails at once, instead of leaving by the default route.
  static Route toMissingPods(Cidr pods) {
    return new Route(pods, IpAddress.ANY, "");
  }

  /// The routes to a peer's pods and to the two addresses that it is probed at.
  static List<Route> to(Member peer, Reach reach, boolean neighbour, boolean tunnel, int fullMtu) {
    List<Route> routes = new ArrayList<>();
    String mtu = reach.mtu() < fullMtu ? " mtu " + reach.mtu() : "";
    if (tunnel) {
      routes.add(new Route(Cidr.of(peer.tunnelEnd()), IpAddress.ANY, "dev " + Tunnel.LINK));
    }
    if (neighbour) {
      routes.add(new Route(Cidr.of(peer.directEnd()), peer.address(), ""));
    }
    if (neighbour && (reach.direct() || !tunnel)) {
      routes.add(new Route(peer.share(), peer.address(), mtu));
    } else if (tunnel) {
      routes.add(new Route(peer.share(), peer.tunnelEnd(), "dev " + Tunnel.LINK + " onlink" + mtu));
    }
    return routes;
  }

  String command() {
    boolean direct = gateway.equals(IpAddress.ANY);
    String kind = direct && options.isEmpty() ? "unreachable " : "";
    return ("route replace "
            + kind
            + target
            + (direct ? "" : " via " + gateway)
            + " proto "
            + PROTOCOL
            + " "
            + options.strip())
        .strip();
  }
}
