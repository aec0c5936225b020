package kemudi.server.scheduler.decide;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.PodRequests;

/// A pod, with what it takes of a node worked out once.
///
/// @param weight its requests for scoring, where a pod that asks for nothing still counts a little
/// @param controller the uid of its controller, or ""
public record Tenant(
    Pod pod,
    Amounts requests,
    Amounts weight,
    List<ContainerPort> hostPorts,
    String controller,
    PodTerms terms) {
  private static final long NOMINAL_MILLICORES = 100;
  private static final long NOMINAL_BYTES = 200L << 20;

  public static Tenant of(Pod pod) {
    Amounts requests = Amounts.of(PodRequests.of(pod));
    return new Tenant(
        pod,
        requests,
        new Amounts(
            Map.of(
                Amounts.CPU, requests.byName().getOrDefault(Amounts.CPU, NOMINAL_MILLICORES),
                Amounts.MEMORY, requests.byName().getOrDefault(Amounts.MEMORY, NOMINAL_BYTES))),
        PodFacts.ports(pod).stream().filter(port -> port.hostPort() > 0).toList(),
        pod.controller().map(OwnerReference::uid).orElse(""),
        PodTerms.of(pod));
  }

  public String uid() {
    return pod.uid();
  }

  public int priority() {
    return PodFacts.priority(pod);
  }

  /// Whether another pod's arrival, and not only one's leaving, can make room for this one.
  public boolean dependsOnOthers() {
    return !terms.affinity().isEmpty() || !pod.spec().topologySpreadConstraints().isEmpty();
  }

  /// Whether the two look the same to every filter and score.
  public boolean weighsTheSameAs(Tenant other) {
    return requests.equals(other.requests)
        && controller.equals(other.controller)
        && pod.isDeleting() == other.pod.isDeleting()
        && pod.metadata()
            .json()
            .object("labels")
            .equals(other.pod.metadata().json().object("labels"));
  }
}
