package kemudi.server.kinds.pod;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.core.Binding;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.api.meta.Status;
import kemudi.model.client.ApiException;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Subresource;
import kemudi.server.validation.FieldErrors;

/// Assigns a pod to a node, once.
final class PodBinding {
  private PodBinding() {}

  static Subresource<Pod> subresource() {
    return new Subresource.Action<Pod, Binding>(
        "binding",
        Binding.TYPE,
        (target, binding, context) -> {
          FieldErrors errors = new FieldErrors();
          validate(binding, errors);
          errors.throwIfAny(Binding.TYPE, binding.name());
          target.modify(pod -> bind(pod, binding, context.now()));
          return created();
        });
  }

  /// The reply to a binding or an eviction that succeeded.
  static JsonObject created() {
    return Status.EMPTY
        .withKind("Status")
        .withApiVersion("v1")
        .withMetadata(ListMeta.EMPTY)
        .withStatus("Success")
        .withCode(201)
        .json();
  }

  static void validate(Binding binding, FieldErrors errors) {
    String kind = binding.target().kind();
    if (!kind.isEmpty() && !kind.equals("Node")) {
      errors.at("target", "kind").notSupported(kind, List.of("Node", "<empty>"));
    }
    errors.at("target", "name").requireSet(binding.target().name());
  }

  /// Why a pod is not the one that a request meant. An empty uid or version demands nothing.
  static Optional<String> unmetPrecondition(Pod pod, String uid, String resourceVersion) {
    String failure = "Precondition failed: %1$s in precondition: %2$s, %1$s in object meta: %3$s";
    if (!uid.isEmpty() && !uid.equals(pod.uid())) {
      return Optional.of(failure.formatted("UID", uid, pod.uid()));
    }
    if (!resourceVersion.isEmpty() && !resourceVersion.equals(pod.resourceVersion())) {
      return Optional.of(
          failure.formatted("ResourceVersion", resourceVersion, pod.resourceVersion()));
    }
    return Optional.empty();
  }

  static void checkBindable(Pod pod, Binding binding) {
    Optional<String> unmet = unmetPrecondition(pod, binding.uid(), binding.resourceVersion());
    if (unmet.isPresent()) {
      throw conflict(pod, unmet.get());
    }
    if (pod.isDeleting()) {
      throw conflict(
          pod, "pod %s is being deleted, cannot be assigned to a host".formatted(pod.name()));
    }
    if (!pod.spec().nodeName().isEmpty()) {
      throw conflict(
          pod,
          "pod %s is already assigned to node \"%s\"".formatted(pod.name(), pod.spec().nodeName()));
    }
    if (!pod.spec().schedulingGates().isEmpty()) {
      throw conflict(pod, "pod %s has non-empty .spec.schedulingGates".formatted(pod.name()));
    }
  }

  private static Pod bind(Pod pod, Binding binding, Instant now) {
    checkBindable(pod, binding);
    Map<String, String> annotations = new TreeMap<>(pod.annotations());
    annotations.putAll(binding.annotations());
    return PodConditions.set(
        pod.editSpec(spec -> spec.withNodeName(binding.target().name()))
            .editMetadata(metadata -> metadata.withAnnotations(annotations)),
        PodCondition.EMPTY.withType("PodScheduled").withStatus("True"),
        now);
  }

  private static ApiException conflict(Pod pod, String why) {
    return ApiException.conflict(
        ResourceType.dynamic("", "v1", "Binding", "pods/binding", true), pod.name(), why);
  }
}
