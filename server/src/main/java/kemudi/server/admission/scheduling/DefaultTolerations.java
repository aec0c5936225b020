package kemudi.server.admission.scheduling;

import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Toleration;
import kemudi.model.json.JsonObject;
import kemudi.model.workload.Taints;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;

/// Lets a pod stay five minutes on a node that is down, unless it says otherwise.
public final class DefaultTolerations implements Admission {
  private static final long SECONDS = 300;

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!request.is(Operation.CREATE, Pod.TYPE) && !request.is(Operation.UPDATE, Pod.TYPE)) {
      return object;
    }
    return Pod.TYPE
        .view(object)
        .editSpec(spec -> tolerating(tolerating(spec, Taints.NOT_READY), Taints.UNREACHABLE))
        .json();
  }

  private static PodSpec tolerating(PodSpec spec, String key) {
    boolean decided =
        spec.tolerations().stream()
            .anyMatch(
                each ->
                    (each.key().isEmpty() || each.key().equals(key))
                        && (each.effect().isEmpty() || each.effect().equals(Taints.NO_EXECUTE)));
    return decided
        ? spec
        : spec.addToTolerations(
            Toleration.EMPTY
                .withKey(key)
                .withOperator("Exists")
                .withEffect(Taints.NO_EXECUTE)
                .withTolerationSeconds(SECONDS));
  }
}
