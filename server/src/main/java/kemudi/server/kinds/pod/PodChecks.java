package kemudi.server.kinds.pod;

import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.kinds.pod.spec.PodAnnotations;
import kemudi.server.kinds.pod.spec.PodSpecChecks;
import kemudi.server.validation.FieldErrors;

/// Checks a Pod on any write to its spec.
final class PodChecks {
  private PodChecks() {}

  static void validate(Pod pod, FieldErrors errors) {
    PodSpec spec = pod.spec();
    PodAnnotations.validate(pod.annotations(), spec, errors.at("metadata", "annotations"));
    PodSpecChecks.validate(spec, pod.name(), errors.at("spec"));
    Containers.each(
        spec,
        errors.at("spec"),
        (container, at) ->
            at.at("image")
                .require(
                    container.image().equals(container.image().strip()),
                    container.image(),
                    "must not have leading or trailing whitespace"));
    if (spec.serviceAccountName().isEmpty()) {
      errors
          .at("spec", "volumes")
          .each(
              spec.volumes(),
              (volume, at) ->
                  at.at("projected", "sources")
                      .each(
                          volume.projectedOrEmpty().sources(),
                          (source, place) -> {
                            if (source.serviceAccountToken() != null) {
                              place
                                  .at("serviceAccountToken")
                                  .forbidden(
                                      "must not be specified when serviceAccountName is not set");
                            }
                          }));
    }
  }
}
