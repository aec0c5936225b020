package kemudi.server.kinds.pod;

import java.util.List;
import java.util.Set;
import kemudi.model.api.core.EphemeralContainer;
import kemudi.model.api.core.Pod;
import kemudi.server.kinds.pod.spec.AlphaFields;
import kemudi.server.kinds.pod.spec.PodAnnotations;
import kemudi.server.rules.Subresource;
import kemudi.server.validation.FieldErrors;

/// The `ephemeralcontainers` subresource, through which `kubectl debug` adds a container to a pod.
final class EphemeralContainers {
  private EphemeralContainers() {}

  static Subresource<Pod> subresource() {
    return new Subresource.Part<Pod>(
        "ephemeralcontainers",
        Set.of("spec"),
        (sent, old, context) ->
            sent.withSpec(
                AlphaFields.dropFrom(
                    old.spec().withEphemeralContainers(sent.spec().ephemeralContainers()),
                    context)),
        EphemeralContainers::validate);
  }

  private static void validate(Pod pod, Pod old, FieldErrors errors) {
    PodChecks.validate(pod, errors);
    if (old.annotations().containsKey(PodAnnotations.MIRROR)) {
      errors.forbidden("static pods do not support ephemeral containers");
    }
    List<EphemeralContainer> containers = pod.spec().ephemeralContainers();
    for (EphemeralContainer before : old.spec().ephemeralContainers()) {
      if (!containers.contains(before)) {
        boolean kept = containers.stream().anyMatch(each -> each.name().equals(before.name()));
        errors
            .at("spec", "ephemeralContainers")
            .forbidden(
                "existing ephemeral containers \""
                    + before.name()
                    + "\" may not be "
                    + (kept ? "changed" : "removed"));
      }
    }
  }
}
