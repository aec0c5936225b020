package kemudi.server.admission.quota;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.core.ResourceQuota;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;
import org.jspecify.annotations.Nullable;

/// The part of one quota that is about one resource.
///
/// @param hard the limits on what that resource's objects are charged, sorted by name
record Allowance(ResourceQuota quota, String resource, Map<String, Quantity> hard) {
  /// One for each resource that the quota limits.
  static List<Allowance> of(ResourceQuota quota) {
    Map<String, Allowance> parts = new TreeMap<>();
    quota
        .spec()
        .hard()
        .forEach(
            (name, limit) ->
                parts
                    .computeIfAbsent(
                        Charges.resourceOf(name),
                        resource -> new Allowance(quota, resource, new TreeMap<>()))
                    .hard()
                    .put(name, limit));
    return List.copyOf(parts.values());
  }

  boolean covers(JsonObject object) {
    return Scopes.cover(quota.spec(), resource, object);
  }

  /// What an object takes of these limits.
  Map<String, Quantity> charge(@Nullable JsonObject object, Instant now) {
    Map<String, Quantity> charges = new TreeMap<>();
    if (object != null && covers(object)) {
      charges.putAll(Charges.of(resource, object, now));
      charges.keySet().retainAll(hard.keySet());
    }
    return charges;
  }

  /// What these objects take together, under every limit. Of several versions of one object, the
  /// dearest counts.
  Map<String, Quantity> used(List<JsonObject> objects, Instant now) {
    Map<String, Map<String, Quantity>> byName = new HashMap<>();
    for (JsonObject object : objects) {
      Map<String, Quantity> dearest =
          byName.computeIfAbsent(object.object("metadata").string("name"), _ -> new HashMap<>());
      charge(object, now).forEach((name, amount) -> dearest.merge(name, amount, Quantity::max));
    }
    Map<String, Quantity> used = new TreeMap<>();
    byName
        .values()
        .forEach(
            charges -> charges.forEach((name, amount) -> used.merge(name, amount, Quantity::plus)));
    hard.keySet().forEach(name -> used.putIfAbsent(name, Quantity.ZERO));
    return used;
  }
}
