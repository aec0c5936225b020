package kemudi.server.custom;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionNames;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.workload.StatusConditions;
import kemudi.server.api.Kinds;
import kemudi.server.context.ServerContext;
import kemudi.server.kinds.apiextensions.DefinitionRules;
import kemudi.server.rules.Trait;
import kemudi.server.webhook.WebhookCaller;

/// Keeps the served kinds in step with the definitions. Its unit of work is an API group, because
/// the definitions of one group compete for names.
public final class CustomKinds implements Component {
  /// What of a definition decides how it is served. While that stays, so do its kinds and their
  /// watches.
  private record Source(
      String uid,
      long generation,
      CustomResourceDefinitionNames names,
      boolean needsHiddenVersion) {}

  private record Served(String group, Source source, List<CustomKind> kinds) {}

  private final ServerContext context;
  private final Kinds kinds;
  private final WebhookCaller webhooks;
  private final Informer<CustomResourceDefinition> definitions;
  private final WorkQueue<String> groups;
  private final WorkQueue<ObjectKey> deletions;
  private final Map<String, Served> served = new HashMap<>();

  public CustomKinds(ServerContext context, Kinds kinds, WebhookCaller webhooks) {
    this.context = context;
    this.kinds = kinds;
    this.webhooks = webhooks;
    definitions = context.informers().of(CustomResourceDefinition.TYPE);
    groups = new WorkQueue<>("custom-kinds", context.timers());
    deletions = new WorkQueue<>("custom-kind-deletions", context.timers());
  }

  /// Returns once what is stored is served, so that no owner looks missing to the garbage
  /// collector.
  @Override
  public void start() {
    definitions.awaitSynced();
    oldestFirst(definitions.list().stream()).forEach(this::serve);
    definitions.onChange(definition -> groups.add(definition.spec().group()));
    groups.serve(1, this::reconcile);
    deletions.serve(4, new CleanUp(context.client(), context.timers())::reconcile);
  }

  private Next reconcile(String group) {
    List<CustomResourceDefinition> rivals =
        new ArrayList<>(
            oldestFirst(
                definitions.list().stream().filter(each -> each.spec().group().equals(group))));
    Set<String> present =
        rivals.stream().map(CustomResourceDefinition::name).collect(Collectors.toSet());
    Map.copyOf(served)
        .forEach(
            (name, old) -> {
              if (old.group().equals(group) && !present.contains(name)) {
                kinds.replace(old.kinds(), List.of());
                served.remove(name);
              }
            });
    Set<String> builtIn =
        kinds.all().stream()
            .filter(kind -> kind.type().group().equals(group) && !kind.traits().has(Trait.CUSTOM))
            .map(kind -> kind.type().resource())
            .collect(Collectors.toSet());
    for (int i = 0; i < rivals.size(); i++) {
      CustomResourceDefinition definition = rivals.get(i);
      CustomResourceDefinition wanted =
          Naming.decide(definition, rivals, builtIn, context.timers().instant());
      serve(wanted); // first, because a client that reads Established goes straight on to use the
      // kind
      if (!wanted.equals(definition)) {
        rivals.set(i, context.client().updateStatus(wanted));
        definitions.awaitSeen(rivals.get(i));
      }
      if (definition.isDeleting()) {
        deletions.add(definition.key());
      }
    }
    return Next.DONE;
  }

  private static List<CustomResourceDefinition> oldestFirst(Stream<CustomResourceDefinition> all) {
    return all.sorted(
            Comparator.comparing(
                    (CustomResourceDefinition each) ->
                        each.metadata().creationTimestampOr(Instant.EPOCH))
                .thenComparing(CustomResourceDefinition::name))
        .toList();
  }

  private void serve(CustomResourceDefinition definition) {
    // Objects must be removed even if no version is served any longer.
    boolean needsHiddenVersion =
        definition.isDeleting()
            && definition.spec().versions().stream()
                .noneMatch(CustomResourceDefinitionVersion::served);
    boolean isEstablished = StatusConditions.isTrue(definition, DefinitionRules.ESTABLISHED);
    // Deletion counts as a generation, but watchers must stay to see the objects go.
    long generation = definition.metadata().generation() - (definition.isDeleting() ? 1 : 0);
    Source source =
        new Source(
            definition.uid(), generation, definition.status().acceptedNames(), needsHiddenVersion);
    Served old = served.get(definition.name());
    if (old == null ? !isEstablished : old.source().equals(source)) {
      return;
    }
    Versions versions = new Versions(definition, webhooks, context.random());
    List<CustomKind> fresh =
        definition.spec().versions().stream()
            .filter(
                version ->
                    isEstablished
                        && (version.served() || (needsHiddenVersion && version.storage())))
            .sorted(Comparator.comparing(version -> !version.storage()))
            .map(
                version -> new CustomKind(definition, version, versions, () -> isGoing(definition)))
            .toList();
    kinds.replace(old == null ? List.of() : old.kinds(), fresh);
    served.put(definition.name(), new Served(definition.spec().group(), source, fresh));
  }

  private boolean isGoing(CustomResourceDefinition definition) {
    return context
        .client()
        .find(CustomResourceDefinition.TYPE, definition.key())
        .map(Resource::isDeleting)
        .orElse(true);
  }

  @Override
  public void close() {
    groups.close();
    deletions.close();
  }
}
