package kemudi.model.probe;

import java.time.Duration;
import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// Asks a node what its kernel has of the cluster's rules, whatever its daemon believes.
public record RulesProbe() implements Probe<RulesProbe.Rules> {
  public static final String RULES = "rules";

  /// What the kernel holds.
  ///
  /// @param present whether the cluster's table is there and switched on
  /// @param frontends what is translated
  /// @param backends the addresses that anything is translated to
  /// @param foreignTables other programs' tables that see IPv4 packets
  public record Rules(
      boolean present,
      boolean forwarding,
      List<Dock> frontends,
      List<IpAddress> backends,
      List<String> foreignTables) {
    public JsonObject json() {
      return JsonObject.of("frontends", JsonArray.from(frontends, Dock::json))
          .with("present", present)
          .with("forwarding", forwarding)
          .with("backends", Arguments.written(backends))
          .with("foreignTables", JsonArray.ofStrings(foreignTables));
    }
  }

  @Override
  public String name() {
    return RULES;
  }

  @Override
  public Duration patience() {
    return Duration.ofSeconds(3);
  }

  @Override
  public Rules read(JsonObject answer) {
    return new Rules(
        answer.isTrue("present"),
        answer.isTrue("forwarding"),
        Dock.all(answer.array("frontends")),
        Arguments.addresses(answer, "backends"),
        answer.array("foreignTables").strings());
  }
}
