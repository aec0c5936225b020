package kemudi.server.admission.quota;

import java.util.List;
import java.util.stream.Stream;
import kemudi.model.api.core.Affinity;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodAffinity;
import kemudi.model.api.core.PodAntiAffinity;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.ResourceQuotaSpec;
import kemudi.model.api.core.ScopedResourceSelectorRequirement;
import kemudi.model.api.core.WeightedPodAffinityTerm;
import kemudi.model.json.JsonObject;
import kemudi.model.value.Quantity;
import kemudi.server.admission.classes.ClaimClasses;

/// Which objects a quota with scopes is about.
final class Scopes {
  private Scopes() {}

  static boolean cover(ResourceQuotaSpec quota, String resource, JsonObject object) {
    return Stream.concat(
            quota.scopes().stream()
                .map(
                    name ->
                        ScopedResourceSelectorRequirement.EMPTY
                            .withScopeName(name)
                            .withOperator("Exists")),
            quota.scopeSelectorOrEmpty().matchExpressions().stream())
        .allMatch(
            scope ->
                switch (resource) {
                  case Charges.PODS -> covers(scope, Pod.TYPE.view(object).spec());
                  case Charges.CLAIMS -> covers(scope, PersistentVolumeClaim.TYPE.view(object));
                  default -> false;
                });
  }

  private static boolean covers(ScopedResourceSelectorRequirement scope, PodSpec pod) {
    return switch (scope.scopeName()) {
      case "Terminating" -> pod.activeDeadlineSeconds() != null;
      case "NotTerminating" -> pod.activeDeadlineSeconds() == null;
      case "BestEffort" -> isBestEffort(pod);
      case "NotBestEffort" -> !isBestEffort(pod);
      case "PriorityClass" -> selects(scope, pod.priorityClassName());
      case "CrossNamespacePodAffinity" -> looksAtOtherNamespaces(pod.affinityOrEmpty());
      default -> false;
    };
  }

  private static boolean covers(
      ScopedResourceSelectorRequirement scope, PersistentVolumeClaim claim) {
    List<String> classes = ClaimClasses.attributes(claim);
    return scope.scopeName().equals("VolumeAttributesClass")
        && (classes.isEmpty()
            ? selects(scope, "")
            : classes.stream().anyMatch(name -> selects(scope, name)));
  }

  private static boolean selects(ScopedResourceSelectorRequirement scope, String name) {
    return switch (scope.operator()) {
      case "Exists" -> !name.isEmpty();
      case "DoesNotExist" -> name.isEmpty();
      case "In" -> scope.values().contains(name);
      default -> !scope.values().contains(name);
    };
  }

  private static boolean isBestEffort(PodSpec pod) {
    return Stream.concat(
            Stream.of(pod.resourcesOrEmpty()),
            Stream.concat(pod.containers().stream(), pod.initContainers().stream())
                .map(each -> each.resources()))
        .flatMap(resources -> Stream.of(resources.requests(), resources.limits()))
        .allMatch(
            amounts ->
                amounts.getOrDefault("cpu", Quantity.ZERO).signum() == 0
                    && amounts.getOrDefault("memory", Quantity.ZERO).signum() == 0);
  }

  private static boolean looksAtOtherNamespaces(Affinity affinity) {
    PodAffinity near = affinity.podAffinityOrEmpty();
    PodAntiAffinity apart = affinity.podAntiAffinityOrEmpty();
    return Stream.concat(
            Stream.of(
                    near.requiredDuringSchedulingIgnoredDuringExecution(),
                    apart.requiredDuringSchedulingIgnoredDuringExecution())
                .flatMap(List::stream),
            Stream.of(
                    near.preferredDuringSchedulingIgnoredDuringExecution(),
                    apart.preferredDuringSchedulingIgnoredDuringExecution())
                .flatMap(List::stream)
                .map(WeightedPodAffinityTerm::podAffinityTerm))
        .anyMatch(term -> !term.namespaces().isEmpty() || term.namespaceSelector() != null);
  }
}
