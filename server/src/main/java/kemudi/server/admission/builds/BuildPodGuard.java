package kemudi.server.admission.builds;

import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.build.BuildPods;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.admission.AdmissionRequest.Operation;
import org.jspecify.annotations.Nullable;

/// Lets only the build controller make a build's pod, and nobody change or enter one. It goes by
/// the user's name and not by rights, since other controllers copy users' templates with all
/// rights.
public record BuildPodGuard(Client client) implements Admission {
  private static final Set<String> WAYS_IN = Set.of("exec", "attach");

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (!request.type().groupResource().equals(Pod.TYPE.groupResource()) || object == null) {
      return;
    }
    if (request.operation() == Operation.CONNECT) {
      if (WAYS_IN.contains(request.subresource())
          && client.find(Pod.TYPE, request.key()).flatMap(BuildPodGuard::order).isPresent()) {
        throw request.forbidden("the pod of a build cannot be entered; read its log instead");
      }
      return;
    }
    Pod pod = Pod.TYPE.view(object);
    Optional<Pod> old = Optional.ofNullable(request.old()).map(Pod.TYPE::view);
    // This also covers a Binding, whose annotations are copied to its pod.
    if (!order(pod).equals(old.flatMap(BuildPodGuard::order))
        && !request.context().user().name().equals(BuildPods.CONTROLLER)) {
      throw request.forbidden(
          "only the build controller may set or change the annotation "
              + BuildPods.ORDER
              + "; create a Build instead");
    }
    if (order(pod).isPresent() && old.filter(was -> !was.spec().equals(pod.spec())).isPresent()) {
      throw request.forbidden(
          "the pod of a build cannot be changed; cancel the build and start another");
    }
  }

  private static Optional<String> order(Pod pod) {
    return Optional.ofNullable(pod.annotations().get(BuildPods.ORDER));
  }
}
