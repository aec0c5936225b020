package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.kinds.pod.spec.PodAnnotations;
import kemudi.server.rules.Subresource;
import kemudi.server.validation.FieldErrors;

/// The `resize` subresource, which changes the CPU and memory of a pod's containers in place.
final class PodResize {
  private PodResize() {}

  static Subresource<Pod> subresource() {
    return new Subresource.Part<Pod>(
        "resize",
        Set.of("spec"),
        (sent, old, _) ->
            sent.withSpec(
                old.spec()
                    .withContainers(resized(old.spec().containers(), sent.spec().containers()))
                    .withInitContainers(
                        resized(old.spec().initContainers(), sent.spec().initContainers()))),
        PodResize::validate);
  }

  /// Takes only the sizes. A list of other containers is taken whole, for the check to refuse.
  private static List<Container> resized(List<Container> old, List<Container> sent) {
    if (!names(old).equals(names(sent))) {
      return sent;
    }
    return IntStream.range(0, old.size())
        .mapToObj(
            i ->
                old.get(i)
                    .withResources(sent.get(i).resources())
                    .withResizePolicy(sent.get(i).resizePolicy()))
        .toList();
  }

  private static void validate(Pod pod, Pod old, FieldErrors errors) {
    FieldErrors at = errors.at("spec");
    if (old.annotations().containsKey(PodAnnotations.MIRROR)) {
      errors.forbidden("static pods cannot be resized");
    } else if (old.spec().osOrEmpty().name().equals("windows")) {
      errors.forbidden("windows pods cannot be resized");
    } else if (old.spec().resources() != null) {
      errors.forbidden("pods with pod-level resources cannot be resized");
    } else {
      PodChecks.validate(pod, errors);
      String quality = old.status().qosClass();
      at.require(
          QosClass.of(pod.spec()).equals(quality),
          quality,
          "Pod QOS Class may not change as a result of resizing");
      // A node that can resize reports the resources of each running container.
      if (old.status().containerStatuses().stream()
          .anyMatch(each -> each.state().running() != null && each.resources() == null)) {
        at.forbidden("Pod running on node without support for resize");
      }
      containers("containers", pod.spec().containers(), old.spec().containers(), at);
      containers("initContainers", pod.spec().initContainers(), old.spec().initContainers(), at);
    }
  }

  private static void containers(
      String field, List<Container> containers, List<Container> old, FieldErrors errors) {
    if (!names(containers).equals(names(old))) {
      errors
          .at(field)
          .forbidden("containers may not be added, removed, renamed or reordered on resize");
      return;
    }
    for (int i = 0; i < old.size(); i++) {
      ResourceRequirements now = containers.get(i).resources();
      ResourceRequirements before = old.get(i).resources();
      if (field.equals("initContainers") && !Containers.isSidecar(old.get(i))) {
        if (!now.equals(before)) {
          errors.forbidden("resources for non-sidecar init containers are immutable");
        }
        continue;
      }
      FieldErrors at = errors.at(field).index(i).at("resources");
      if (!now.requests().keySet().containsAll(before.requests().keySet())) {
        at.at("requests").forbidden("resource requests cannot be removed");
      }
      if (!now.limits().keySet().containsAll(before.limits().keySet())) {
        at.at("limits").forbidden("resource limits cannot be removed");
      }
      if (!fixed(now).equals(fixed(before))) {
        errors.forbidden("only cpu and memory resources are mutable");
      }
    }
  }

  private static ResourceRequirements fixed(ResourceRequirements resources) {
    return resources
        .removeFromLimits("cpu")
        .removeFromLimits("memory")
        .removeFromRequests("cpu")
        .removeFromRequests("memory");
  }

  private static List<String> names(List<Container> containers) {
    return containers.stream().map(Container::name).toList();
  }
}
