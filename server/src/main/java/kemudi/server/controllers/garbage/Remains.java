package kemudi.server.controllers.garbage;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.meta.Condition;
import kemudi.model.object.AnyResource;
import kemudi.model.workload.StatusConditions;

/// What is left in a namespace after a round of deleting, and what went wrong in it.
record Remains(List<AnyResource> objects, List<String> failures) {
  boolean isEmpty() {
    return objects.isEmpty() && failures.isEmpty();
  }

  /// The namespace with the conditions that tell why it is still there.
  Namespace reportOn(Namespace namespace, Instant now) {
    Map<String, Integer> kinds = new TreeMap<>();
    Map<String, Integer> finalizers = new TreeMap<>();
    for (AnyResource object : objects) {
      kinds.merge(
          object.resourceType().resource() + "." + object.resourceType().group(), 1, Integer::sum);
      object
          .metadata()
          .finalizers()
          .forEach(finalizer -> finalizers.merge(finalizer, 1, Integer::sum));
    }
    List<Condition> conditions =
        List.of(
            StatusConditions.of(
                "NamespaceDeletionDiscoveryFailure",
                "False",
                "ResourcesDiscovered",
                "All resources successfully discovered"),
            StatusConditions.of(
                "NamespaceDeletionGroupVersionParsingFailure",
                "False",
                "ParsedGroupVersions",
                "All legacy kube types successfully parsed"),
            failures.isEmpty()
                ? StatusConditions.of(
                    "NamespaceDeletionContentFailure",
                    "False",
                    "ContentDeleted",
                    "All content successfully deleted, may be waiting on finalization")
                : StatusConditions.of(
                    "NamespaceDeletionContentFailure",
                    "True",
                    "ContentDeletionFailed",
                    "Failed to delete all resource types, "
                        + failures.size()
                        + " remaining: "
                        + String.join(", ", failures)),
            kinds.isEmpty()
                ? StatusConditions.of(
                    "NamespaceContentRemaining",
                    "False",
                    "ContentRemoved",
                    "All content successfully removed")
                : StatusConditions.of(
                    "NamespaceContentRemaining",
                    "True",
                    "SomeResourcesRemain",
                    "Some resources are remaining: " + counts(kinds, " has ")),
            finalizers.isEmpty()
                ? StatusConditions.of(
                    "NamespaceFinalizersRemaining",
                    "False",
                    "ContentHasNoFinalizers",
                    "All content-preserving finalizers finished")
                : StatusConditions.of(
                    "NamespaceFinalizersRemaining",
                    "True",
                    "SomeFinalizersRemain",
                    "Some content in the namespace has finalizers remaining: "
                        + counts(finalizers, " in ")));
    Namespace reported = namespace.editStatus(status -> status.withPhase("Terminating"));
    for (Condition condition : conditions) {
      reported = StatusConditions.set(reported, condition, now);
    }
    return reported;
  }

  private static String counts(Map<String, Integer> counts, String verb) {
    return counts.entrySet().stream()
        .map(count -> count.getKey() + verb + count.getValue() + " resource instances")
        .collect(joining(", "));
  }
}
