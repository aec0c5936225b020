package kemudi.node.probe;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.host.Program;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonString;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.Dock;
import kemudi.model.probe.RulesProbe;
import kemudi.node.network.firewall.Firewalls;
import kemudi.node.network.kernel.Forwarding;

/// Reads the cluster's table back from the kernel.
final class KernelRules {
  private KernelRules() {}

  static RulesProbe.Rules read(Forwarding forwarding) {
    Program.Result listing = Program.of("nft", "--json", "list", "table", "ip", "kemudi").run();
    return parse(
        listing.succeeded() ? listing.output() : "{}",
        forwarding.isOn(),
        Firewalls.foreignTables());
  }

  static RulesProbe.Rules parse(String listing, boolean forwarding, List<String> foreignTables) {
    List<JsonObject> objects = JsonReader.readObject(listing).array("nftables").objects();
    return new RulesProbe.Rules(
        objects.stream()
            .anyMatch(
                object ->
                    object.has("table")
                        && !String.valueOf(object.object("table").get("flags"))
                            .contains("dormant")),
        forwarding,
        Stream.concat(
                keys(objects, "addresses")
                    .map(key -> dock(IpAddress.parse(text(key.get(0))), key.get(1), key.get(2))),
                keys(objects, "ports").map(key -> dock(IpAddress.ANY, key.get(0), key.get(1))))
            .toList(),
        keys(objects, "hairpins").map(key -> IpAddress.parse(text(key.get(0)))).toList(),
        foreignTables);
  }

  /// The parts of each key of a set or a map.
  private static Stream<JsonArray> keys(List<JsonObject> objects, String name) {
    return objects.stream()
        .map(object -> object.object(object.has("map") ? "map" : "set"))
        .filter(lookup -> lookup.string("name").equals(name))
        .flatMap(lookup -> lookup.array("elem").items().stream())
        .map(element -> element instanceof JsonArray pair ? pair.get(0) : element)
        .flatMap(
            key ->
                key instanceof JsonObject parts && parts.has("concat")
                    ? Stream.of(parts.array("concat"))
                    : Stream.empty());
  }

  /// Without `/etc/protocols`, nft knows protocols by their numbers alone.
  private static Dock dock(IpAddress address, Json protocol, Json port) {
    String word =
        switch (text(protocol)) {
          case "6", "tcp" -> "TCP";
          case "17", "udp" -> "UDP";
          default -> "SCTP";
        };
    return new Dock(address, word, Integer.parseInt(text(port)));
  }

  private static String text(Json value) {
    return value instanceof JsonString(String text) ? text : value.toString();
  }
}
