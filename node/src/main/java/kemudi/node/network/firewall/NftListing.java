package kemudi.node.network.firewall;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonString;
import kemudi.model.net.IpAddress;
import kemudi.node.network.firewall.Packet.Hook;
import kemudi.node.network.firewall.Table.Action;
import kemudi.node.network.firewall.Table.Entrance;
import kemudi.node.network.firewall.Table.Rule;
import org.jspecify.annotations.Nullable;

/// Reads what `nft --json list table` prints.
final class NftListing {
  private static final int TRANSLATION_PRIORITY = -100;

  private final List<JsonObject> objects;

  private NftListing(String listing) {
    objects = JsonReader.readObject(listing).array("nftables").objects();
  }

  /// The names of the tables in `nft --json list chains` that see IPv4 packets.
  static List<String> filteringTables(String listing) {
    return new NftListing(listing)
        .all("chain")
        .filter(chain -> List.of("ip", "inet").contains(chain.string("family")))
        .filter(chain -> entrance(chain).isPresent())
        .map(chain -> chain.string("family") + " " + chain.string("table"))
        .distinct()
        .toList();
  }

  static Table read(String name, String listing) {
    NftListing table = new NftListing(listing);
    Map<String, List<Rule>> chains = new HashMap<>();
    table
        .all("rule")
        .forEach(
            rule ->
                chains
                    .computeIfAbsent(rule.string("chain"), _ -> new ArrayList<>())
                    .addAll(table.rules(rule.array("expr").objects())));
    return new Table(
        "nft",
        name,
        table.all("chain").flatMap(chain -> entrance(chain).stream()).toList(),
        chains);
  }

  private Stream<JsonObject> all(String kind) {
    return objects.stream().filter(object -> object.has(kind)).map(object -> object.object(kind));
  }

  private static Optional<Entrance> entrance(JsonObject chain) {
    return Hook.named(chain.string("hook"))
        .map(
            hook ->
                new Entrance(
                    hook,
                    chain.string("name"),
                    chain.string("policy").equals("drop"),
                    (hook == Hook.PREROUTING || hook == Hook.OUTPUT)
                        && chain.integer("prio") < TRANSLATION_PRIORITY));
  }

  /// A verdict map becomes one rule for each of its elements.
  private List<Rule> rules(List<JsonObject> statements) {
    Predicate<Packet> all = _ -> true;
    for (JsonObject statement : statements) {
      if (statement.has("match")) {
        JsonObject match = statement.object("match");
        all = all.and(test(match.object("left"), match.string("op"), match.get("right")));
      } else if (statement.has("vmap")) {
        JsonObject map = statement.object("vmap");
        List<Rule> rules = new ArrayList<>();
        for (Json element : elements(map.get("data"))) {
          if (element instanceof JsonArray pair && pair.get(1) instanceof JsonObject verdict) {
            rule(all.and(test(map.object("key"), "==", pair.get(0))), verdict)
                .ifPresent(rules::add);
          }
        }
        return rules;
      } else if (statement.has("xt")) {
        break; // an extension of iptables, which nft cannot show
      }
      Optional<Rule> rule = rule(all, statement);
      if (rule.isPresent()) {
        return List.of(rule.get());
      }
    }
    return List.of();
  }

  private static Optional<Rule> rule(Predicate<Packet> matches, JsonObject statement) {
    String word = statement.isEmpty() ? "" : statement.keyAt(0);
    return Optional.ofNullable(
            switch (word) {
              case "accept" -> Action.ACCEPT;
              case "drop", "reject" -> Action.DROP;
              case "return" -> Action.RETURN;
              case "jump" -> Action.JUMP;
              case "goto" -> Action.GOTO;
              default -> null;
            })
        .map(action -> new Rule(matches, action, statement.object(word).string("target")));
  }

  private Predicate<Packet> test(JsonObject subject, String operator, @Nullable Json wanted) {
    BiPredicate<Packet, Json> is = comparison(subject);
    if (is == null || !List.of("==", "!=", "in").contains(operator)) {
      return _ -> false;
    }
    List<Json> choices = elements(wanted);
    return packet ->
        choices.stream().anyMatch(one -> is.test(packet, one)) != operator.equals("!=");
  }

  /// How to compare a packet with one value, if the subject is something that we know of it.
  private static @Nullable BiPredicate<Packet, Json> comparison(JsonObject subject) {
    String kind = subject.isEmpty() ? "" : subject.keyAt(0);
    JsonObject detail = subject.object(kind);
    String header = detail.string("protocol");
    return switch ((kind.equals("payload") ? header : kind)
        + " "
        + detail.string("field")
        + detail.string("key")) {
      case "ip saddr" -> (packet, value) -> isWithin(packet.source(), value);
      case "ip daddr" -> (packet, value) -> isWithin(packet.destination(), value);
      case "meta iif", "meta iifname" ->
          (packet, value) -> Packet.isLink(packet.in(), text(value), "*");
      case "meta oif", "meta oifname" ->
          (packet, value) -> Packet.isLink(packet.out(), text(value), "*");
      case "meta l4proto", "ip protocol" ->
          (packet, value) -> packet.protocol().equals(protocol(value));
      case "meta nfproto" -> (_, value) -> text(value).equals("ipv4");
      case "ct state" ->
          (packet, value) -> text(value).equals(packet.reply() ? "established" : "new");
      case "tcp sport", "udp sport", "th sport" ->
          (packet, value) ->
              (header.equals("th") || header.equals(packet.protocol()))
                  && isAmong(packet.sourcePort(), value);
      case "tcp dport", "udp dport", "th dport" ->
          (packet, value) ->
              (header.equals("th") || header.equals(packet.protocol()))
                  && isAmong(packet.port(), value);
      default -> null;
    };
  }

  /// The values of a set, a list of flags or a named set; or else the value itself.
  private List<Json> elements(@Nullable Json value) {
    return switch (value) {
      case null -> List.of();
      case JsonArray flags -> flags.items();
      case JsonObject set when set.has("set") -> elements(set.get("set"));
      case JsonString(String name) when name.startsWith("@") ->
          Stream.concat(all("set"), all("map"))
              .filter(set -> set.string("name").equals(name.substring(1)))
              .flatMap(set -> set.array("elem").items().stream())
              .toList();
      default -> List.of(value);
    };
  }

  private static boolean isWithin(IpAddress address, Json value) {
    if (!(value instanceof JsonObject object)) {
      return Packet.isWithin(address, text(value));
    }
    List<IpAddress> ends =
        object.array("range").strings().stream()
            .flatMap(end -> IpAddress.tryParse(end).stream())
            .toList();
    JsonObject prefix = object.object("prefix");
    return ends.size() == 2
        ? ends.getFirst().compareTo(address) <= 0 && address.compareTo(ends.getLast()) <= 0
        : Packet.isWithin(address, prefix.string("addr") + "/" + prefix.integer("len"));
  }

  private static boolean isAmong(int port, Json value) {
    List<Json> ends =
        value instanceof JsonObject object ? object.array("range").items() : List.of(value);
    return !ends.isEmpty()
        && ends.getFirst() instanceof JsonNumber first
        && ends.getLast() instanceof JsonNumber last
        && first.longValue() <= port
        && port <= last.longValue();
  }

  /// Without `/etc/protocols`, nft knows protocols by their numbers alone.
  private static String protocol(Json value) {
    return switch (value.toString()) {
      case "6" -> "tcp";
      case "17" -> "udp";
      default -> text(value);
    };
  }

  private static String text(Json value) {
    return value instanceof JsonString(String text) ? text : "";
  }
}
