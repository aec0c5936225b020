package kemudi.node.network.firewall;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import kemudi.node.network.firewall.Packet.Hook;

/// One table of someone's filter rules, and what it would do to a packet. A rule that asks about
/// something that we do not know, such as a mark, is taken not to match.
///
/// @param program the one that edits it: `nft`, `iptables-nft` or `iptables-legacy`
/// @param name as that program writes it, such as `inet filter`
record Table(
    String program, String name, List<Entrance> entrances, Map<String, List<Rule>> chains) {
  /// A chain that packets come to, and whether its policy drops those that no rule decides on.
  ///
  /// @param beforeTranslation whether it sees the address that was called, not the one that is
  ///   reached
  record Entrance(Hook hook, String chain, boolean dropsTheRest, boolean beforeTranslation) {}

  enum Action {
    ACCEPT,
    DROP,
    RETURN,
    JUMP,
    GOTO
  }

  /// `target` is the chain of a jump or goto.
  record Rule(Predicate<Packet> matches, Action action, String target) {}

  boolean drops(Entrance entrance, Packet packet) {
    return entrance.hook() == packet.hook()
        && switch (walk(entrance.chain(), packet)) {
          case ACCEPT -> false;
          case DROP -> true;
          case RETURN, JUMP, GOTO -> entrance.dropsTheRest();
        };
  }

  /// The kernel refuses loops of chains, so this ends.
  private Action walk(String chain, Packet packet) {
    for (Rule rule : chains.getOrDefault(chain, List.of())) {
      if (!rule.matches().test(packet)) {
        continue;
      }
      if (rule.action() != Action.JUMP && rule.action() != Action.GOTO) {
        return rule.action();
      }
      Action outcome = walk(rule.target(), packet);
      if (outcome != Action.RETURN || rule.action() == Action.GOTO) {
        return outcome;
      }
    }
    return Action.RETURN;
  }
}
