package kemudi.node.network.firewall;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import kemudi.node.network.firewall.Packet.Hook;
import kemudi.node.network.firewall.Table.Action;
import kemudi.node.network.firewall.Table.Entrance;
import kemudi.node.network.firewall.Table.Rule;

/// Reads what `iptables-save -t filter` prints.
final class IptablesListing {
  private static final Pattern WORD = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+\"|\\S+");

  private IptablesListing() {}

  static Table read(String program, String listing) {
    List<Entrance> entrances = new ArrayList<>();
    Map<String, List<Rule>> chains = new HashMap<>();
    for (String line : listing.lines().toList()) {
      List<String> words = WORD.matcher(line).results().map(MatchResult::group).toList();
      if (line.startsWith(":") && words.size() > 1) {
        String chain = words.getFirst().substring(1);
        chains.put(chain, new ArrayList<>());
        Hook.named(chain)
            .filter(_ -> !words.get(1).equals("-"))
            .ifPresent(
                hook ->
                    entrances.add(new Entrance(hook, chain, words.get(1).equals("DROP"), false)));
      } else if (line.startsWith("-A ")) {
        rule(words.subList(2, words.size()))
            .ifPresent(chains.computeIfAbsent(words.get(1), _ -> new ArrayList<>())::add);
      }
    }
    return new Table(program, "filter", entrances, chains);
  }

  /// Nothing for a rule that only counts, or that asks what we do not know.
  private static Optional<Rule> rule(List<String> words) {
    Predicate<Packet> all = _ -> true;
    int at = 0;
    while (at + 1 < words.size()) {
      boolean negated = words.get(at).equals("!");
      at += negated ? 1 : 0;
      String option = words.get(at);
      String value = at + 1 < words.size() ? words.get(at + 1) : "";
      if (option.equals("-j") || option.equals("-g")) {
        return Optional.of(new Rule(all, action(option, value), value));
      }
      Optional<Predicate<Packet>> test = test(option, value);
      if (test.isEmpty()) {
        break;
      }
      all = all.and(negated ? test.get().negate() : test.get());
      at += 2;
    }
    return Optional.empty();
  }

  /// A target such as `LOG` is a jump to a chain that is not there, from which a packet returns.
  private static Action action(String option, String target) {
    return switch (target) {
      case "ACCEPT" -> Action.ACCEPT;
      case "DROP", "REJECT" -> Action.DROP;
      case "RETURN" -> Action.RETURN;
      default -> option.equals("-g") ? Action.GOTO : Action.JUMP;
    };
  }

  private static Optional<Predicate<Packet>> test(String option, String value) {
    List<String> choices = List.of(value.split(",", -1));
    return Optional.ofNullable(
        switch (option) {
          case "-m", "--comment", "--limit", "--limit-burst" -> _ -> true;
          case "-s" -> packet -> Packet.isWithin(packet.source(), value);
          case "-d" -> packet -> Packet.isWithin(packet.destination(), value);
          case "-i" -> packet -> Packet.isLink(packet.in(), value, "+");
          case "-o" -> packet -> Packet.isLink(packet.out(), value, "+");
          case "-p" -> packet -> packet.protocol().equals(value);
          case "--dport", "--dports" ->
              packet -> choices.stream().anyMatch(ports -> isAmong(packet.port(), ports));
          case "--ctstate", "--state" ->
              packet -> choices.contains(packet.reply() ? "ESTABLISHED" : "NEW");
          case "--sport", "--sports" ->
              packet -> choices.stream().anyMatch(ports -> isAmong(packet.sourcePort(), ports));
          case "--dst-type" ->
              packet -> choices.contains(packet.hook() == Hook.INPUT ? "LOCAL" : "UNICAST");
          default -> null;
        });
  }

  /// `ports` is one, or a range such as `8000:8999`.
  private static boolean isAmong(int port, String ports) {
    String[] ends = ports.split(":", -1);
    return ports.matches("\\d{1,5}(:\\d{1,5})?")
        && Integer.parseInt(ends[0]) <= port
        && port <= Integer.parseInt(ends[ends.length - 1]);
  }
}
