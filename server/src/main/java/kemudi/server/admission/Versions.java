package kemudi.server.admission;

import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Conversion;
import kemudi.server.rules.KindRules;

/// The types under which the same stored objects are served, and the way from one to another.
public final class Versions {
  private final Supplier<List<KindRules<?>>> kinds;

  public Versions(Supplier<List<KindRules<?>>> kinds) {
    this.kinds = kinds;
  }

  public List<KindRules<?>> all() {
    return kinds.get();
  }

  /// The resource under which a type's objects are stored, such as `deployments.apps`.
  public String storedAs(ResourceType<?> type) {
    return conversion(type).map(Conversion::groupResource).orElseGet(type::groupResource);
  }

  /// Every type that serves the same objects as this one, itself included, but no retired one: a
  /// rule that names only those takes nothing, as upstream.
  public List<ResourceType<?>> equivalents(ResourceType<?> type) {
    String stored = storedAs(type);
    return kinds.get().stream()
        .filter(
            kind -> kind.type().resource().equals(type.resource()) && kind.successor().isEmpty())
        .filter(
            kind ->
                kind.conversion()
                    .map(Conversion::groupResource)
                    .orElseGet(kind.type()::groupResource)
                    .equals(stored))
        .<ResourceType<?>>map(KindRules::type)
        .toList();
  }

  public Optional<KindRules<?>> find(String apiVersion, String kind) {
    return kinds.get().stream()
        .filter(
            each -> each.type().kind().equals(kind) && each.type().apiVersion().equals(apiVersion))
        .findFirst();
  }

  public JsonObject convert(JsonObject object, ResourceType<?> from, ResourceType<?> to) {
    if (from.equals(to)) {
      return object;
    }
    JsonObject stored =
        conversion(from).map(conversion -> conversion.toStored(object)).orElse(object);
    return conversion(to)
        .map(conversion -> conversion.fromStored(List.of(stored)).getFirst())
        .orElse(stored);
  }

  private Optional<Conversion> conversion(ResourceType<?> type) {
    return find(type.apiVersion(), type.kind()).flatMap(KindRules::conversion);
  }
}
