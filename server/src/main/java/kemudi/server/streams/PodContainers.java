package kemudi.server.streams;

import java.util.List;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;

/// Finds the container that a request means.
final class PodContainers {
  private PodContainers() {}

  /// The container of that name, or for "" the pod's only one.
  static String choose(Pod pod, String asked) {
    List<String> main = pod.spec().containers().stream().map(Container::name).toList();
    List<String> init = pod.spec().initContainers().stream().map(Container::name).toList();
    if (asked.isEmpty()) {
      if (main.size() == 1) {
        return main.getFirst();
      }
      String others =
          init.isEmpty() ? "" : " or one of the init containers: [" + String.join(" ", init) + "]";
      throw ApiException.badRequest(
          "a container name must be specified for pod "
              + pod.name()
              + ", choose one of: ["
              + String.join(" ", main)
              + "]"
              + others);
    }
    if (!main.contains(asked)
        && !init.contains(asked)
        && pod.spec().ephemeralContainers().stream().noneMatch(each -> each.name().equals(asked))) {
      throw ApiException.badRequest("container " + asked + " is not valid for pod " + pod.name());
    }
    return asked;
  }
}
