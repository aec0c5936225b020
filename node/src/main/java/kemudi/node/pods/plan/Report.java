package kemudi.node.pods.plan;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.HostIP;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodIP;
import kemudi.model.api.core.PodStatus;
import kemudi.node.runtime.Sandbox;

/// A pod's status as the node sees it.
///
/// @param waiting by container name, what kept it from starting in the latest pass
/// @param lastWords by container id, the termination message of each run that has ended
/// @param idPrefix what goes before a container's id, such as `containerd://`
public record Report(
    Situation situation,
    Map<String, Waiting> waiting,
    Map<String, String> lastWords,
    String nodeAddress,
    String idPrefix) {

  /// The status to write over the stored one, keeping all in it that is not the node's to say.
  public PodStatus over(PodStatus stored) {
    Pod pod = situation.pod();
    ContainerReports containers = new ContainerReports(this, stored);
    PodStatus status =
        stored
            .withObservedGeneration(pod.metadata().generation())
            .withStartTime(stored.startTimeOr(situation.startTime()))
            .withQosClass(Demands.qosClass(pod))
            .withHostIP(nodeAddress)
            .withHostIPs(List.of(HostIP.EMPTY.withIp(nodeAddress)))
            .withInitContainerStatuses(containers.of(Member::initializes))
            .withContainerStatuses(containers.of(member -> member.role() == Member.Role.MAIN))
            .withEphemeralContainerStatuses(
                containers.of(member -> member.role() == Member.Role.EPHEMERAL));
    List<String> addresses = addresses(situation, nodeAddress);
    if (!addresses.isEmpty()) { // a pod that has ended keeps the last that it had
      status =
          status
              .withPodIP(addresses.getFirst())
              .withPodIPs(addresses.stream().map(PodIP.EMPTY::withIp).toList());
    }
    if (!Situation.isTerminal(stored.phase())) {
      status = status.withPhase(phase(stored));
      Optional<Waiting> failure = situation.failure().filter(_ -> situation.isOver());
      status =
          status
              .withReason(failure.map(Waiting::reason).orElse(""))
              .withMessage(failure.map(Waiting::message).orElse(""));
    }
    return status.withConditions(new PodConditions(situation, status).all());
  }

  /// The addresses at which a pod is reached, once it has any.
  public static List<String> addresses(Situation situation, String nodeAddress) {
    return situation.pod().spec().hostNetwork()
        ? List.of(nodeAddress)
        : situation.observed().readySandbox().map(Sandbox::addresses).orElse(List.of());
  }

  private String phase(PodStatus stored) {
    if (situation.isOver()) {
      return situation.failure().isEmpty() && situation.succeededBy(Instant.MAX)
          ? "Succeeded"
          : "Failed";
    }
    boolean allHaveRun =
        situation
            .withRole(Member.Role.MAIN)
            .allMatch(
                member ->
                    situation
                        .latest(member)
                        .filter(run -> run.attempt() > 0 || situation.healthOf(run).hookDone())
                        .isPresent());
    return allHaveRun || stored.phase().equals("Running") ? "Running" : "Pending";
  }
}
