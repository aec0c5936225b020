package kemudi.node.network.pods;

import java.util.List;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.node.network.nft.Ruleset;

/// The rules that the built-in pod network needs whatever runs on it.
public final class PodRules {
  private PodRules() {}

  /// Drops forged sources, and hides pods from whoever has no route back to them.
  ///
  /// @param share this node's part of `pods`
  /// @param neighbours the nodes whose network is known to carry pod addresses
  public static Ruleset of(Cidr pods, Cidr share, List<IpAddress> neighbours) {
    Ruleset.Builder rules = new Ruleset.Builder();
    String notItsWayBack = " fib saddr . iif oif missing drop";
    rules.hook(
        "pods-prerouting",
        "filter hook prerouting priority -300",
        "iifname \"veth*\"" + notItsWayBack,
        "iifname != \"lo\" ip saddr " + share + notItsWayBack);
    String exceptions = neighbours.isEmpty() ? "" : " ip daddr != " + Ruleset.anyOf(neighbours);
    rules.hook(
        "pods-postrouting",
        "nat hook postrouting priority 101",
        "ip saddr "
            + pods
            + " ip daddr != "
            + pods
            + exceptions
            + " oifname != \"lo\" masquerade fully-random");
    return rules.build();
  }
}
