package kemudi.model.probe;

import java.time.Duration;
import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Asks a node which of other programs' chains would drop a connection, or its replies. Nothing is
/// sent: the rules are read.
///
/// @param called where the packet is addressed when it reaches this node
/// @param reached where the node's translation sends it, which may be the same
public record FirewallProbe(IpAddress source, Dock called, Dock reached)
    implements Probe<List<FirewallProbe.Drop>> {
  public static final String FIREWALL = "firewall";

  /// One chain that is in the way.
  ///
  /// @param where names the table and the chain, and whose they are
  /// @param fix a command for root on that node
  public record Drop(String where, String fix) {}

  public static FirewallProbe of(JsonObject arguments) {
    return new FirewallProbe(
        Arguments.address(arguments, "source"),
        Dock.of(arguments.object("called")),
        Dock.of(arguments.object("reached")));
  }

  public static JsonObject answer(List<Drop> drops) {
    return JsonObject.of(
        "drops",
        JsonArray.from(
            drops, drop -> JsonObject.of("where", drop.where()).with("fix", drop.fix())));
  }

  @Override
  public String name() {
    return FIREWALL;
  }

  @Override
  public JsonObject arguments() {
    return JsonObject.of("source", source.toString())
        .with("called", called.json())
        .with("reached", reached.json());
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(2);
  }

  @Override
  public List<Drop> read(JsonObject answer) {
    return answer.array("drops").objects().stream()
        .map(drop -> new Drop(drop.string("where"), drop.string("fix")))
        .toList();
  }
}
