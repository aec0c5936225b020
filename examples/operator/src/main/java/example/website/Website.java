package example.website;

import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Version;
import java.util.Map;

/// The resource that `website-crd.yaml` defines.
@Group("example.com")
@Version("v1")
public final class Website extends CustomResource<Website.Spec, Website.Status>
    implements Namespaced {
  public record Spec(String image, int replicas) {}

  public record Status(String phase, int readyReplicas) {
    static Status of(int ready, int wanted) {
      if (ready == 0) {
        return new Status("Down", ready);
      }
      return new Status(ready < wanted ? "Degraded" : "Serving", ready);
    }
  }

  /// The labels of its pods.
  Map<String, String> podLabels() {
    return Map.of("website", getMetadata().getName());
  }
}
