package kemudi.model.join;

import kemudi.model.json.JsonObject;
import kemudi.model.net.ClusterNetwork;

/// What a machine must make room for before it joins.
///
/// @param registry whether nodes serve the built-in registry, and so need its port
public record Prospect(ClusterNetwork network, boolean registry) {
  /// Throws [IllegalArgumentException] if a range is missing.
  public static Prospect of(JsonObject json) {
    return new Prospect(Grant.networkIn(json), json.isTrue("registry"));
  }

  public JsonObject json() {
    return Grant.json(network).with("registry", registry);
  }
}
