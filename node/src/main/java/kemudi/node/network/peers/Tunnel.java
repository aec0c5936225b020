package kemudi.node.network.peers;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import kemudi.model.host.Program;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.node.network.kernel.Links;
import kemudi.node.network.nft.Ruleset;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This node's VXLAN link and its two probe addresses, which exist once it has a peer.
public final class Tunnel {
  private static final Logger LOG = LoggerFactory.getLogger(Tunnel.class);

  public static final String LINK = "kemudi0";

  /// What VXLAN adds to each packet. Pods always leave room for it, since a pod's MTU is fixed when
  /// it starts and a peer that needs the tunnel may join later.
  public static final int OVERHEAD = 50;

  private static final int NETWORK_ID = 0x6b656d;
  private static final String PROBE_LABEL = "lo:kemudi";

  private Tunnel() {}

  /// Takes our VXLAN packets from nodes alone. A pod could otherwise wrap a forged source in one,
  /// and have it masqueraded to a node's address.
  public static Ruleset rules(List<IpAddress> nodes) {
    Ruleset.Builder rules = new Ruleset.Builder();
    rules.hook(
        "tunnel-prerouting",
        "filter hook prerouting priority -300",
        "udp dport "
            + Ports.VXLAN
            + " @th,96,24 "
            + NETWORK_ID
            + " ip saddr != "
            + Ruleset.anyOf(nodes)
            + " drop");
    return rules.build();
  }

  static void undo() {
    Program.of("ip", "link", "delete", LINK).run(); // fails if there is none
    Program.of("ip", "-4", "address", "flush", "dev", "lo", "label", PROBE_LABEL).output();
  }

  /// Makes or mends the link, and points it at these peers. Returns false if there can be none.
  static boolean build(Member self, Collection<Member> peers, int mtu) {
    String present = Program.of("ip", "-details", "-oneline", "link", "show", LINK).run().output();
    boolean fits =
        present.contains(" local " + self.address() + " ") && present.contains(self.tunnelMac());
    if (!fits) {
      undo();
    }
    batch(
        "ip",
        List.of(
            "address replace "
                + Cidr.of(self.directEnd())
                + " dev lo scope host label "
                + PROBE_LABEL));

    List<String> commands = new ArrayList<>();
    if (!fits) {
      commands.add(
          "link add "
              + LINK
              + " address "
              + self.tunnelMac()
              + " type vxlan id "
              + NETWORK_ID
              + " local "
              + self.address()
              + " dstport "
              + Ports.VXLAN
              + " nolearning");
    }
    commands.add("link set " + LINK + " mtu " + mtu + " up");
    commands.add("address replace " + Cidr.of(self.tunnelEnd()) + " dev " + LINK);
    peers.forEach(
        peer ->
            commands.add(
                "neighbour replace "
                    + peer.tunnelEnd()
                    + " lladdr "
                    + peer.tunnelMac()
                    + " dev "
                    + LINK
                    + " nud permanent"));
    try {
      batch("ip", commands);
      batch(
          "bridge",
          peers.stream()
              .map(
                  peer ->
                      "fdb replace "
                          + peer.tunnelMac()
                          + " dev "
                          + LINK
                          + " dst "
                          + peer.address()
                          + " self permanent")
              .toList());
    } catch (Problem e) {
      LOG.warn(
          "there is no VXLAN tunnel, so only pods of nodes on the same switch can be reached: {}",
          e.what());
      return false;
    }
    try {
      Links.stopChecksumOffload(
          LINK); // several cards and kernels get it wrong for translated packets
    } catch (IOException e) {
      LOG.warn("checksum offload stays on: {}", e.getMessage());
    }
    return true;
  }

  private static void batch(String program, List<String> commands) {
    Program.of(program, "-batch", "-").withInput(String.join("\n", commands) + "\n").output();
  }
}
