package kemudi.server.kinds.pod.spec;

import kemudi.model.api.core.PodSpec;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.server.validation.FieldErrors;

/// Checks a pod spec as a whole.
public final class PodSpecChecks {
  private PodSpecChecks() {}

  public static void validate(PodSpec spec, ObjectMeta metadata, FieldErrors errors) {
    if (spec.containers().isEmpty()) {
      errors.at("containers").required("");
    }
  }
}
