package kemudi.node.network.dns;

import java.util.ArrayList;
import java.util.List;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.node.network.nft.Item.Lookup;
import kemudi.node.network.nft.Ruleset;
import kemudi.node.network.peers.Member;

/// The rules that lead Service `kube-system/kube-dns` to a daemon that is there to answer.
public final class DnsRules {
  private static final String TRANSPORTS = "meta l4proto { tcp, udp } ";

  /// Matches if a socket is bound to the packet's very destination.
  private static final String LISTENING = "socket wildcard 0 ";

  /// Has 0.0.0.0 while this daemon runs, and a peer's address while that one's does. A paused
  /// daemon keeps its socket, but stops sending the probes that renew this. It starts full, or
  /// after each repair of the table queries would go to peers until the next probe.
  private static final Lookup AWAKE =
      Lookup.set(
          "dns-awake", "type ipv4_addr; flags dynamic,timeout; elements = { 0.0.0.0 timeout 3s }");

  private static final String AWAKE_KEY = "ip saddr & 0.0.0.0";

  private DnsRules() {}

  /// The rules of one node.
  ///
  /// @param nodes every node's address, this one's too
  /// @param standIns the nodes that may answer this one's pods while its daemon is away
  public static Ruleset of(
      ClusterNetwork network, IpAddress self, List<IpAddress> nodes, List<Member> standIns) {
    Ruleset.Builder rules = new Ruleset.Builder();
    String toService = "ip daddr " + network.dnsAddress() + " " + TRANSPORTS + "th dport 53 ";
    rules.hook(
        "dns-output",
        "nat hook output priority -101",
        toService + "dnat to " + self + ":" + Ports.DNS);
    rules.hook(
        "dns-prerouting",
        "nat hook prerouting priority -101",
        "ip saddr " + network.pods() + " " + toService + "goto dns-choose");

    List<String> choice = new ArrayList<>();
    if (!standIns.isEmpty()) {
      // The socket match goes by the packet's destination, so that is set first. Conntrack has
      // noted the original by now, and the translation below overwrites it again.
      choice.add("ip daddr set " + self + " udp dport set " + Ports.DNS);
      choice.add("tcp dport set " + Ports.DNS);
      choice.add(
          AWAKE_KEY
              + " @dns-awake "
              + TRANSPORTS
              + LISTENING
              + "dnat to "
              + self
              + ":"
              + Ports.DNS);
      rules.declare(AWAKE);
      rules.hook(
          "dns-probes",
          "filter hook output priority 0",
          "icmp type echo-request ip saddr "
              + network.pods()
              + " update @dns-awake { "
              + AWAKE_KEY
              + " timeout 3s }");
      rules.hook(
          "dns-peer-probes",
          "filter hook input priority 0",
          "icmp type echo-request ip saddr " + network.pods() + " goto dns-peer-awake");
      rules.chain("dns-peer-awake", standIns.stream().map(DnsRules::noteProbes).toList());
    }
    // Any peer that is awake, by lot; the second pass is for when the lot fell on none that is.
    for (int i = 0; i < standIns.size() - 1; i++) {
      choice.add(
          handOver(standIns.get(i), "numgen random mod " + (standIns.size() - i) + " == 0 "));
    }
    standIns.reversed().forEach(peer -> choice.add(handOver(peer, "")));
    choice.add(TRANSPORTS + "dnat to " + self + ":" + Ports.DNS);
    rules.chain("dns-choose", choice);

    // With nobody listening a query is dropped, not refused, so that the client tries again. It is
    // dropped before conntrack keeps it, so that the next try is translated afresh.
    rules.hook(
        "dns-input",
        "filter hook input priority -1",
        "ip daddr " + self + " " + TRANSPORTS + "th dport " + Ports.DNS + " goto dns-admit");
    rules.chain(
        "dns-admit",
        List.of(
            "ip saddr != " + network.pods() + " ip saddr != " + Ruleset.anyOf(nodes) + " drop",
            "meta l4proto tcp ct state established accept",
            LISTENING + "accept",
            "drop"));
    return rules.build();
  }

  /// The kernel notes who probes it, so it knows who is awake while no daemon is here to tell it.
  private static String noteProbes(Member peer) {
    return "ip saddr "
        + Ruleset.anyOf(peer.probeSources())
        + " update @dns-awake { "
        + awakeKey(peer)
        + " timeout 3s }";
  }

  private static String handOver(Member peer, String lot) {
    return awakeKey(peer)
        + " @dns-awake "
        + TRANSPORTS
        + lot
        + "dnat to "
        + peer.address()
        + ":"
        + Ports.DNS;
  }

  /// A constant, in the only form that nft takes as a key.
  private static String awakeKey(Member peer) {
    return AWAKE_KEY + " | " + peer.address();
  }
}
