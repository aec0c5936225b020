package kemudi.server;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.client.Verb;
import kemudi.model.object.ResourceType;
import kemudi.server.api.Kinds;
import kemudi.server.controllers.garbage.ServedKinds;
import kemudi.server.rules.KindRules;

/// The API's kinds as garbage collection needs them: those that are stored, each once.
record CollectableKinds(Kinds kinds) implements ServedKinds {
  private static final Set<Verb> NEEDED = Set.of(Verb.LIST, Verb.WATCH, Verb.DELETE);

  /// Of the versions that share their objects, one that needs no conversion is taken if there is
  /// one, so that a broken webhook holds nothing up.
  @Override
  public List<ResourceType<?>> types() {
    Map<String, ResourceType<?>> byStorage = new LinkedHashMap<>();
    for (KindRules<?> kind : kinds.all()) {
      if (kind.traits().verbs().containsAll(NEEDED)
          && !(kind instanceof KindRules.Computed<?>)
          && !(kind instanceof KindRules.Forwarded<?>)) {
        kind.conversion()
            .ifPresentOrElse(
                conversion -> byStorage.putIfAbsent(conversion.groupResource(), kind.type()),
                () -> byStorage.put(kind.type().groupResource(), kind.type()));
      }
    }
    return List.copyOf(byStorage.values());
  }

  @Override
  public void onChange(Runnable listener) {
    kinds.onChange(listener);
  }
}
