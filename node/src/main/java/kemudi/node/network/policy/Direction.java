package kemudi.node.network.policy;

import java.util.List;
import java.util.Locale;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.api.networking.NetworkPolicyPeer;
import kemudi.model.api.networking.NetworkPolicyPort;
import kemudi.node.network.nft.Item.Lookup;

/// Which way a connection goes, seen from the pod that a policy selects.
enum Direction {
  INGRESS("Ingress", "ip daddr", "ip saddr"),
  EGRESS("Egress", "ip saddr", "ip daddr");

  /// One rule of a policy. An empty list allows any.
  record Allowance(List<NetworkPolicyPeer> peers, List<NetworkPolicyPort> ports) {}

  private final String policyType;

  /// The packet's fields that hold the selected pod's address and the other end's.
  final String own;

  final String other;

  Direction(String policyType, String own, String other) {
    this.policyType = policyType;
    this.own = own;
    this.other = other;
  }

  boolean isLimitedBy(NetworkPolicy policy) {
    return policy.spec().policyTypes().contains(policyType);
  }

  List<Allowance> allowances(NetworkPolicy policy) {
    return switch (this) {
      case INGRESS ->
          policy.spec().ingress().stream()
              .map(rule -> new Allowance(rule.from(), rule.ports()))
              .toList();
      case EGRESS ->
          policy.spec().egress().stream()
              .map(rule -> new Allowance(rule.to(), rule.ports()))
              .toList();
    };
  }

  /// Leads from each isolated pod's address to its chain.
  Lookup isolated() {
    return Lookup.map(this + "-isolated", "type ipv4_addr : verdict");
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
