package kemudi.server.store;

import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.json.JsonObject;
import org.jspecify.annotations.Nullable;

/// One change to one object, with what must be true for it to happen.
///
/// @param expected the revision that the key must have; 0 for a key that must not exist
/// @param object what to store, or null to delete
/// @param guards other keys, with the revision that each must have
/// @param taken claims that must be free, and that are held afterwards
/// @param released claims that are free afterwards
public record Commit(
    String key,
    long expected,
    @Nullable JsonObject object,
    Map<String, Long> guards,
    Set<String> taken,
    Set<String> released) {
  public static Commit put(String key, long expected, JsonObject object) {
    return new Commit(key, expected, object, Map.of(), Set.of(), Set.of());
  }

  public static Commit delete(String key, long expected) {
    return new Commit(key, expected, null, Map.of(), Set.of(), Set.of());
  }

  public Commit guardedBy(String otherKey, long revision) {
    Map<String, Long> all = new HashMap<>(guards);
    all.put(otherKey, revision);
    return new Commit(key, expected, object, all, taken, released);
  }

  /// Also moves from holding one set of claims to holding another.
  public Commit claiming(Set<String> before, Set<String> after) {
    return new Commit(
        key, expected, object, guards, difference(after, before), difference(before, after));
  }

  private static Set<String> difference(Set<String> these, Set<String> those) {
    return these.isEmpty()
        ? these
        : these.stream()
            .filter(claim -> !those.contains(claim))
            .collect(Collectors.toUnmodifiableSet());
  }
}
