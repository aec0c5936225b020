package kemudi.node.network.firewall;

import java.util.Locale;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.Dock;
import kemudi.model.probe.FirewallProbe;
import kemudi.node.network.firewall.Packet.Hook;
import kemudi.node.network.firewall.Table.Entrance;

/// The packets of one connection, as each hook of this machine sees them on the way there and back.
///
/// @param in the link towards the caller; "" if this machine is the caller
/// @param out the link towards whoever is reached; "" if that is this machine
record Journey(FirewallProbe flow, String in, String out) {
  /// Any will do: filters that ask for a client's port ask for a range.
  private static final int CLIENT_PORT = 45000;

  /// Whether a chain drops the first packet.
  boolean isStopped(Table table, Entrance entrance) {
    Dock to = entrance.beforeTranslation() ? flow.called() : flow.reached();
    // What this machine sends is routed before it is translated.
    String leavesBy =
        entrance.hook() == Hook.OUTPUT && !flow.called().equals(flow.reached()) ? "lo" : out;
    return passes(entrance.hook(), in, out)
        && table.drops(
            entrance,
            packet(
                entrance.hook(),
                in,
                flow.source(),
                CLIENT_PORT,
                leavesBy,
                to.address(),
                to.port(),
                false));
  }

  boolean isReplyStopped(Table table, Entrance entrance) {
    Dock from = flow.reached();
    return passes(entrance.hook(), out, in)
        && table.drops(
            entrance,
            packet(
                entrance.hook(),
                out,
                from.address(),
                from.port(),
                in,
                flow.source(),
                CLIENT_PORT,
                true));
  }

  private Packet packet(
      Hook hook,
      String comesBy,
      IpAddress source,
      int sourcePort,
      String leavesBy,
      IpAddress destination,
      int port,
      boolean reply) {
    return new Packet(
        hook,
        hook == Hook.OUTPUT ? "" : comesBy.isEmpty() ? "lo" : comesBy,
        source,
        sourcePort,
        hook == Hook.PREROUTING || hook == Hook.INPUT ? "" : leavesBy.isEmpty() ? "lo" : leavesBy,
        destination,
        flow.reached().protocol().toLowerCase(Locale.ROOT),
        port,
        reply);
  }

  /// A call from this machine to itself goes out and comes in again by `lo`.
  private static boolean passes(Hook hook, String in, String out) {
    return switch (hook) {
      case OUTPUT -> in.isEmpty();
      case INPUT -> out.isEmpty();
      case FORWARD -> !in.isEmpty() && !out.isEmpty();
      case PREROUTING -> !in.isEmpty() || out.isEmpty();
      case POSTROUTING -> !out.isEmpty() || in.isEmpty();
    };
  }
}
