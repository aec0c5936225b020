package kemudi.app.doctor.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.app.doctor.report.Shell;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;

/// A Service that the API itself calls.
record Backend(Sight sight, ObjectKey key, int port) {
  private static final Duration START = Duration.ofMinutes(1);

  /// Why a call could reach no pod, as words that follow the Service's name.
  Optional<String> lack() {
    Service service = sight.find(Service.TYPE, key).orElse(null);
    if (service == null) {
      return Optional.of("does not exist");
    }
    if (!service.spec().externalName().isEmpty()) {
      return Optional.empty();
    }
    if (service.spec().ports().stream().noneMatch(offered -> offered.port() == port)) {
      return Optional.of("has no port " + port);
    }
    boolean ready =
        sight.list(EndpointSlice.TYPE, key.namespace()).stream()
            .filter(slice -> key.name().equals(slice.labels().get("kubernetes.io/service-name")))
            .flatMap(slice -> slice.endpoints().stream())
            .anyMatch(endpoint -> endpoint.conditions().readyOr(true));
    return ready ? Optional.empty() : Optional.of("has no ready pod");
  }

  /// Whether a pod of it is so new that it may yet come right, as during an install.
  boolean isStarting() {
    Map<String, String> selector =
        sight.find(Service.TYPE, key).map(service -> service.spec().selector()).orElse(Map.of());
    return !selector.isEmpty()
        && sight.list(Pod.TYPE, key.namespace()).stream()
            .filter(pod -> !pod.isDeleting() && Selector.of(selector).matches(pod.labels()))
            .anyMatch(
                pod ->
                    pod.metadata()
                        .creationTimestampOr(Instant.EPOCH)
                        .plus(START)
                        .isAfter(sight.now()));
  }

  /// What to do about the object that relies on it: deleting is right only if its app is gone too.
  String remedy(Suspect dependent) {
    return sight.find(Service.TYPE, key).isEmpty()
        ? dependent.kubectl("delete")
        : Shell.command(
            List.of("kemudi", "doctor", "service/" + key.name(), "-n", key.namespace()));
  }

  @Override
  public String toString() {
    return "Service " + key.name() + " in " + key.namespace();
  }
}
