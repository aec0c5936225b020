package kemudi.server.kinds.pod;

import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodReadinessGate;
import kemudi.server.kinds.pod.spec.Containers;
import kemudi.server.rules.Ages;
import kemudi.server.rules.Column;

/// The row of a pod in `kubectl get`.
public final class PodColumns {
  private PodColumns() {}

  static List<Column<Pod>> all() {
    return List.of(
        Column.objectName(),
        Column.text("Ready", PodColumns::ready),
        Column.text("Status", PodColumns::status),
        Column.timed("Restarts", PodColumns::restarts),
        Column.age(),
        Column.<Pod>text("IP", pod -> Column.orNone(pod.status().podIP())).wide(),
        Column.<Pod>text("Node", pod -> Column.orNone(pod.spec().nodeName())).wide(),
        Column.<Pod>text("Nominated Node", pod -> Column.orNone(pod.status().nominatedNodeName()))
            .wide(),
        Column.text("Readiness Gates", PodColumns::readinessGates).wide());
  }

  private static String ready(Pod pod) {
    long ready =
        seenInitContainers(pod).stream()
            .filter(each -> isRunningSidecar(pod, each) && each.ready())
            .count();
    if (isPastInit(pod)) {
      ready += pod.status().containerStatuses().stream().filter(PodColumns::isServing).count();
    }
    long sidecars = pod.spec().initContainers().stream().filter(Containers::isSidecar).count();
    return ready + "/" + (pod.spec().containers().size() + sidecars);
  }

  /// One word, such as `Running` or `CrashLoopBackOff`.
  public static String status(Pod pod) {
    if (pod.isDeleting() && pod.status().reason().equals("NodeLost")) {
      return "Unknown";
    }
    if (pod.isDeleting() && !PodConditions.hasEnded(pod)) {
      return "Terminating";
    }
    String overall =
        blockingInitContainer(pod).map(each -> initStatus(pod, each)).orElseGet(() -> phase(pod));
    if (!isPastInit(pod)) {
      return overall;
    }
    List<ContainerStatus> containers = pod.status().containerStatuses();
    String status =
        containers.stream()
            .map(PodColumns::trouble)
            .filter(each -> !each.isEmpty())
            .findFirst()
            .orElse(overall);
    if (!status.equals("Completed")) {
      return status;
    }
    boolean serving = containers.stream().anyMatch(PodColumns::isServing);
    if (serving && PodConditions.isTrue(pod, "Ready")) {
      return "Running";
    }
    return containers.stream()
        .filter(each -> each.state().terminatedOrEmpty().exitCode() != 0)
        .map(PodColumns::trouble)
        .findFirst()
        .orElse(serving ? "NotReady" : status);
  }

  private static String phase(Pod pod) {
    if (PodConditions.find(pod, "PodScheduled")
        .filter(each -> each.reason().equals("SchedulingGated"))
        .isPresent()) {
      return "SchedulingGated";
    }
    return pod.status().reason().isEmpty() ? pod.status().phase() : pod.status().reason();
  }

  private static String initStatus(Pod pod, ContainerStatus container) {
    String trouble = trouble(container);
    return trouble.isEmpty() || trouble.equals("PodInitializing")
        ? "Init:"
            + pod.status().initContainerStatuses().indexOf(container)
            + "/"
            + pod.spec().initContainers().size()
        : "Init:" + trouble;
  }

  /// Why a container does not run; "" if it does, or does not say.
  private static String trouble(ContainerStatus container) {
    ContainerStateTerminated end = container.state().terminated();
    if (end == null) {
      return container.state().waitingOrEmpty().reason();
    }
    return !end.reason().isEmpty()
        ? end.reason()
        : end.signal() != 0 ? "Signal:" + end.signal() : "ExitCode:" + end.exitCode();
  }

  /// Once a pod is initialized, the restarts of init containers that have finished no longer count.
  private static String restarts(Pod pod, Instant now) {
    List<ContainerStatus> counted =
        isPastInit(pod)
            ? Stream.concat(
                    seenInitContainers(pod).stream().filter(each -> isSidecar(pod, each)),
                    pod.status().containerStatuses().stream())
                .toList()
            : seenInitContainers(pod);
    long restarts = counted.stream().mapToLong(ContainerStatus::restartCount).sum();
    return restarts
        + counted.stream()
            .flatMap(each -> Stream.ofNullable(each.lastState().terminatedOrEmpty().finishedAt()))
            .max(Comparator.naturalOrder())
            .filter(_ -> restarts > 0)
            .map(last -> " (" + Ages.since(last, now) + " ago)")
            .orElse("");
  }

  private static String readinessGates(Pod pod) {
    List<PodReadinessGate> gates = pod.spec().readinessGates();
    long open =
        gates.stream().filter(gate -> PodConditions.isTrue(pod, gate.conditionType())).count();
    return gates.isEmpty() ? "<none>" : open + "/" + gates.size();
  }

  private static Optional<ContainerStatus> blockingInitContainer(Pod pod) {
    return pod.status().initContainerStatuses().stream()
        .filter(each -> !hasSucceeded(each) && !isRunningSidecar(pod, each))
        .findFirst();
  }

  /// The init containers up to the one that the pod waits for.
  private static List<ContainerStatus> seenInitContainers(Pod pod) {
    List<ContainerStatus> all = pod.status().initContainerStatuses();
    return blockingInitContainer(pod)
        .map(each -> all.subList(0, all.indexOf(each) + 1))
        .orElse(all);
  }

  private static boolean isPastInit(Pod pod) {
    return blockingInitContainer(pod).isEmpty() || PodConditions.isTrue(pod, "Initialized");
  }

  private static boolean hasSucceeded(ContainerStatus container) {
    ContainerStateTerminated end = container.state().terminated();
    return end != null && end.exitCode() == 0;
  }

  private static boolean isServing(ContainerStatus container) {
    return container.ready() && container.state().running() != null;
  }

  private static boolean isRunningSidecar(Pod pod, ContainerStatus container) {
    return container.startedOr(false) && isSidecar(pod, container);
  }

  private static boolean isSidecar(Pod pod, ContainerStatus container) {
    return pod.spec().initContainers().stream()
        .anyMatch(each -> each.name().equals(container.name()) && Containers.isSidecar(each));
  }
}
