package kemudi.model.workload;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;

/// What follows from a pod's spec and status.
public final class PodFacts {
  /// The annotation of a mirror pod, which holds the uid of the static pod that it shows.
  public static final String MIRROR = "kubernetes.io/config.mirror";

  private PodFacts() {}

  public static boolean isMirror(Pod pod) {
    return pod.annotations().containsKey(MIRROR);
  }

  /// Whether its containers have ended for good, so that it holds nothing on its node.
  public static boolean isFinished(Pod pod) {
    String phase = pod.status().phase();
    return phase.equals("Succeeded") || phase.equals("Failed");
  }

  /// Whether it counts as a replica: neither finished nor being deleted.
  public static boolean isActive(Pod pod) {
    return !isFinished(pod) && !pod.isDeleting();
  }

  public static boolean isReady(Pod pod) {
    return StatusConditions.isTrue(pod, "Ready");
  }

  /// Since when it has been ready, if it is.
  public static Optional<Instant> readySince(Pod pod) {
    return StatusConditions.find(pod, "Ready")
        .filter(ready -> ready.status().equals("True"))
        .map(ready -> ready.lastTransitionTimeOr(Instant.EPOCH));
  }

  public static int priority(Pod pod) {
    return pod.spec().priorityOr(0);
  }

  /// Whether an init container keeps running beside the others.
  public static boolean isSidecar(Container initContainer) {
    return initContainer.restartPolicyOr("").equals("Always");
  }

  /// The ports of the containers that run for the pod's whole life.
  public static List<ContainerPort> ports(Pod pod) {
    return Stream.concat(
            pod.spec().containers().stream(),
            pod.spec().initContainers().stream().filter(PodFacts::isSidecar))
        .flatMap(container -> container.ports().stream())
        .toList();
  }

  /// Finds pods by the name of their node, which is "" until they are bound.
  public static Index<String, Pod> byNode(Informer<Pod> pods) {
    return pods.index("node", pod -> List.of(pod.spec().nodeName()));
  }

  /// Whether a pod that has not finished asks for this TCP port of its node.
  public static boolean holdsHostPort(Pod pod, int number) {
    return !Set.of("Succeeded", "Failed").contains(pod.status().phase())
        && Stream.concat(pod.spec().initContainers().stream(), pod.spec().containers().stream())
            .flatMap(container -> container.ports().stream())
            .anyMatch(
                port -> port.hostPort() == number && Set.of("", "TCP").contains(port.protocol()));
  }
}
