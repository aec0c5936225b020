package kemudi.server.admission.images;

import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.image.ImageStream;
import kemudi.model.client.Client;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.JsonObject;
import kemudi.model.workload.PodFacts;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.images.TriggerAnnotation;

/// A workload with the trigger annotation gets its images as it is written, so that applying its
/// manifest again, with a blank image, rolls nothing out. A new pod may name a stream of its
/// namespace as `STREAM:TAG` if that stream has `lookupPolicy.local`, or the pod asks for it.
public record StreamImages(Client client) implements Admission {
  private static final String RESOLVE_NAMES = "alpha.image.policy.openshift.io/resolve-names";
  private static final Pattern LOCAL_NAME = Pattern.compile("[a-z0-9][a-z0-9._-]*(:[\\w.-]+)?");

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (request.is(AdmissionRequest.Operation.CREATE, Pod.TYPE)) {
      return withLocalNames(new Pod(object)).json();
    }
    if (!request.subresource().isEmpty() || !TriggerAnnotation.WORKLOADS.contains(request.type())) {
      return object;
    }
    TriggerAnnotation annotation = TriggerAnnotation.of(object);
    annotation.problems().forEach(request.context()::warn);
    return annotation.applyTo(object, new PullSpecs(key -> client.find(ImageStream.TYPE, key)));
  }

  private Pod withLocalNames(Pod pod) {
    boolean asked = "*".equals(pod.annotations().get(RESOLVE_NAMES));
    PullSpecs specs =
        new PullSpecs(
            key ->
                client
                    .find(ImageStream.TYPE, key)
                    .filter(stream -> asked || stream.spec().lookupPolicy().local()));
    UnaryOperator<Container> resolved =
        container ->
            LOCAL_NAME.matcher(container.image()).matches()
                ? specs
                    .resolve(
                        ObjectReference.EMPTY
                            .withKind(PullSpecs.STREAM_TAG)
                            .withName(container.image()),
                        pod.namespace())
                    .map(container::withImage)
                    .orElse(container)
                : container;
    return PodFacts.isMirror(pod)
        ? pod
        : pod.editSpec(
            spec -> spec.editEachOfContainers(resolved).editEachOfInitContainers(resolved));
  }
}
