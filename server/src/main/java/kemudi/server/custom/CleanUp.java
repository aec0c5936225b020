package kemudi.server.custom;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import kemudi.model.api.apiextensions.CustomResourceDefinition;
import kemudi.model.api.apiextensions.CustomResourceDefinitionVersion;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.control.Next;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.StatusConditions;
import kemudi.server.kinds.apiextensions.DefinitionRules;

/// Deletes the objects of a deleted definition, and then lets the definition go.
record CleanUp(Client client, Timers timers) {
  /// How often to look again while finalizers hold some of the objects.
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  Next reconcile(ObjectKey key) {
    CustomResourceDefinition definition =
        client.find(CustomResourceDefinition.TYPE, key).orElse(null);
    if (definition == null
        || !definition.isDeleting()
        || !definition.metadata().finalizers().contains(DefinitionRules.CLEAN_UP)) {
      return Next.DONE;
    }
    if (StatusConditions.isTrue(definition, DefinitionRules.ESTABLISHED)
        && !deleteObjects(definition)) {
      client.updateStatus(
          terminating(
              definition,
              "True",
              "InstanceDeletionInProgress",
              "CustomResource deletion is in progress"));
      return Next.after(PATIENCE);
    }
    CustomResourceDefinition empty =
        client.updateStatus(
            terminating(definition, "False", "InstanceDeletionCompleted", "removed all instances"));
    List<String> others =
        empty.metadata().finalizers().stream()
            .filter(name -> !name.equals(DefinitionRules.CLEAN_UP))
            .toList();
    client.update(empty.editMetadata(metadata -> metadata.withFinalizers(others)));
    return Next.DONE;
  }

  /// Returns whether none is left.
  private boolean deleteObjects(CustomResourceDefinition definition) {
    CustomResourceDefinitionVersion version =
        definition.spec().versions().stream()
            .min(
                Comparator.comparing((CustomResourceDefinitionVersion each) -> !each.served())
                    .thenComparing(each -> !each.storage()))
            .orElseThrow();
    ResourceType<AnyResource> type = CustomKind.typeOf(definition, version);
    client.list(type, Query.ALL).items().stream()
        .filter(object -> !object.isDeleting())
        .map(AnyResource::namespace)
        .distinct()
        .forEach(
            namespace ->
                client.send(
                    Call.of(Verb.DELETECOLLECTION, type, Query.in(namespace))
                        .withBody(DeleteOptions.EMPTY.json())));
    return client.list(type, Query.ALL).items().isEmpty();
  }

  private CustomResourceDefinition terminating(
      CustomResourceDefinition definition, String status, String reason, String message) {
    return StatusConditions.set(
        definition,
        StatusConditions.of(DefinitionRules.TERMINATING, status, reason, message),
        timers.instant());
  }
}
