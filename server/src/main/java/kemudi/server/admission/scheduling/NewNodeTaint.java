package kemudi.server.admission.scheduling;

import kemudi.model.api.core.Node;
import kemudi.model.json.JsonObject;
import kemudi.model.workload.Taints;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;

/// Keeps pods off a new node until the node controller has seen that it is ready.
public final class NewNodeTaint implements Admission {
  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!request.is(Operation.CREATE, Node.TYPE)) {
      return object;
    }
    Node node = Node.TYPE.view(object);
    boolean tainted =
        node.spec().taints().stream()
            .anyMatch(
                taint ->
                    taint.key().equals(Taints.NOT_READY)
                        && taint.effect().equals(Taints.NO_SCHEDULE));
    return tainted
        ? object
        : node.editSpec(spec -> spec.addToTaints(Taints.of(Taints.NOT_READY, Taints.NO_SCHEDULE)))
            .json();
  }
}
