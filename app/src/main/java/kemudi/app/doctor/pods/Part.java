package kemudi.app.doctor.pods;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStateWaiting;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.PodFacts;

/// One of a pod's containers, with its status.
record Part(Container spec, ContainerStatus status, boolean init) {
  /// A run this long is no part of a crash loop.
  private static final Duration STEADY = Duration.ofMinutes(10);

  static List<Part> allOf(Pod pod) {
    return Stream.concat(
            of(pod.spec().initContainers(), pod.status().initContainerStatuses(), true),
            of(pod.spec().containers(), pod.status().containerStatuses(), false))
        .toList();
  }

  private static Stream<Part> of(
      List<Container> specs, List<ContainerStatus> statuses, boolean init) {
    return specs.stream()
        .map(
            spec ->
                new Part(
                    spec,
                    statuses.stream()
                        .filter(status -> status.name().equals(spec.name()))
                        .findFirst()
                        .orElse(ContainerStatus.EMPTY),
                    init));
  }

  String name() {
    return spec.name();
  }

  /// Whether it is meant to end before the others start.
  boolean prepares() {
    return init && !PodFacts.isSidecar(spec);
  }

  ContainerStateWaiting waiting() {
    return status.state().waitingOrEmpty();
  }

  /// Whether it waits for something other than its turn.
  boolean isRefused() {
    return !Set.of("", "ContainerCreating", "PodInitializing").contains(waiting().reason());
  }

  boolean hasRun() {
    return !status.containerID().isEmpty();
  }

  Optional<Duration> uptime(Instant now) {
    return Optional.ofNullable(status.state().running())
        .map(run -> Duration.between(run.startedAtOr(now), now));
  }

  /// The exit that is a fault now. A first exit that a restart may mend is none, and nor is one
  /// that the container has since outlived.
  Optional<ContainerStateTerminated> failure(Pod pod, Instant now) {
    ContainerStateTerminated ended = status.state().terminated();
    if (ended != null) {
      boolean mayEnd = prepares() || (!init && !pod.spec().restartPolicy().equals("Always"));
      boolean last = PodFacts.isFinished(pod) || pod.spec().restartPolicy().equals("Never");
      return Optional.of(ended)
          .filter(exit -> !isLost(exit) && !(exit.exitCode() == 0 && (mayEnd || last)))
          .filter(
              exit -> last || (isBrief(exit, now) && (status.restartCount() > 0 || isOom(exit))));
    }
    Optional<ContainerStateTerminated> before =
        Optional.ofNullable(status.lastState().terminated()).filter(exit -> !isLost(exit));
    if (Set.of("CrashLoopBackOff", "RunContainerError").contains(waiting().reason())) {
      return before.filter(exit -> isBrief(exit, now));
    }
    return uptime(now)
        .flatMap(
            up ->
                before
                    .filter(
                        exit -> isBrief(exit, now) && (status.restartCount() > 1 || isOom(exit)))
                    .filter(
                        exit ->
                            up.compareTo(length(exit, now).multipliedBy(2).plusSeconds(3)) < 0));
  }

  static boolean isOom(ContainerStateTerminated exit) {
    return exit.reason().equals("OOMKilled");
  }

  /// The runtime could not run its command at all.
  static boolean neverBegan(ContainerStateTerminated exit) {
    return Set.of("StartError", "ContainerCannotRun").contains(exit.reason());
  }

  /// It went with its machine, through no fault of its own.
  private static boolean isLost(ContainerStateTerminated exit) {
    return exit.reason().endsWith("Unknown");
  }

  private static boolean isBrief(ContainerStateTerminated exit, Instant now) {
    return isOom(exit) || length(exit, now).compareTo(STEADY) < 0;
  }

  private static Duration length(ContainerStateTerminated exit, Instant now) {
    Duration length = Duration.between(exit.startedAtOr(now), exit.finishedAtOr(now));
    return neverBegan(exit) ? Duration.ZERO : Collections.min(List.of(length, STEADY));
  }
}
