package kemudi.node.pods.plan;

import static java.util.stream.Collectors.joining;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerState;
import kemudi.model.api.core.ContainerStateRunning;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStateWaiting;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.PodStatus;
import kemudi.model.api.core.ResourceRequirements;
import kemudi.model.api.core.VolumeMount;
import kemudi.model.api.core.VolumeMountStatus;
import kemudi.node.runtime.Instance;

/// The status of each of a pod's containers.
record ContainerReports(Report report, PodStatus stored) {
  private static final int KILLED = 137;

  List<ContainerStatus> of(Predicate<Member> which) {
    return report.situation().members().stream().filter(which).map(this::status).toList();
  }

  private ContainerStatus status(Member member) {
    ContainerStatus before = member.reported(stored).orElse(ContainerStatus.EMPTY);
    ContainerStatus blank =
        ContainerStatus.EMPTY
            .withName(member.name())
            .withImage(member.spec().image())
            .withImageID("")
            .withReady(false)
            .withStarted(false)
            .withRestartCount(0)
            .withLastState(ContainerState.EMPTY)
            .withVolumeMounts(
                member.spec().volumeMounts().stream().map(ContainerReports::mount).toList());
    if (member.role() != Member.Role.EPHEMERAL) {
      ResourceRequirements granted = member.spec().resources();
      blank = blank.withResources(granted).withAllocatedResources(granted.requests());
    }
    List<Instance> runs = report.situation().observed().runs(member.name());
    return runs.isEmpty() ? withoutRuns(member, blank, before) : withRuns(member, blank, runs);
  }

  private static VolumeMountStatus mount(VolumeMount mount) {
    VolumeMountStatus status =
        VolumeMountStatus.EMPTY.withName(mount.name()).withMountPath(mount.mountPath());
    return mount.readOnly() ? status.withReadOnly(true).withRecursiveReadOnly("Disabled") : status;
  }

  /// It has not run yet, or the runtime has lost it.
  private ContainerStatus withoutRuns(
      Member member, ContainerStatus blank, ContainerStatus before) {
    ContainerStatus status =
        blank
            .withContainerID(before.containerID())
            .withRestartCount(before.restartCount())
            .withLastState(before.lastState());
    boolean over =
        report.situation().isOver()
            || (member.role() == Member.Role.EPHEMERAL && !before.containerID().isEmpty());
    if (over) {
      boolean neverDue = before.containerID().isEmpty() && hasFailedToInitialize();
      return before.state().terminated() != null
          ? before
          : status.withState(neverDue ? notYet(member) : lost());
    }
    return status.withState(waiting(member).orElseGet(() -> notYet(member)));
  }

  /// What comes after a failed init container gets no exit code, which a Job's policy would read.
  private boolean hasFailedToInitialize() {
    return report.situation().members().stream()
        .filter(member -> member.role() == Member.Role.INIT)
        .flatMap(member -> report.situation().observed().runs(member.name()).stream().limit(1))
        .anyMatch(run -> run.exit().isPresent() && !run.succeeded());
  }

  private static ContainerState lost() {
    return ContainerState.EMPTY.withTerminated(
        ContainerStateTerminated.EMPTY
            .withExitCode(KILLED)
            .withReason("ContainerStatusUnknown")
            .withMessage("The container could not be located when the pod was terminated"));
  }

  private ContainerStatus withRuns(Member member, ContainerStatus blank, List<Instance> runs) {
    Situation situation = report.situation();
    Instance run = runs.getFirst();
    ContainerStatus status =
        blank
            .withContainerID(report.idPrefix() + run.id())
            .withRestartCount(run.attempt())
            .withImage(run.image())
            .withImageID(run.imageId())
            .withLastState(runs.size() > 1 ? terminated(runs.get(1)) : ContainerState.EMPTY);
    if (member.role() != Member.Role.EPHEMERAL && run.isRunning()) {
      status = status.withResources(situation.sizes().of(run).orElse(member.spec().resources()));
    }
    if (run.exit().isPresent()) {
      Optional<ContainerState> waiting = situation.isEnding() ? Optional.empty() : waiting(member);
      return waiting.isPresent()
          ? status.withState(waiting.get()).withLastState(terminated(run))
          : status
              .withState(terminated(run))
              .withReady(member.role() == Member.Role.INIT && run.succeeded());
    }
    Health health = situation.healthOf(run);
    if (!run.isRunning() || !health.hookDone()) {
      return status.withState(notYet(member));
    }
    return status
        .withState(
            ContainerState.EMPTY.withRunning(
                ContainerStateRunning.EMPTY.withStartedAt(run.startedAt().orElse(situation.now()))))
        .withStarted(health.started())
        .withReady(member.serves() && health.ready());
  }

  private Optional<ContainerState> waiting(Member member) {
    return Optional.ofNullable(report.waiting().get(member.name())).map(ContainerReports::state);
  }

  private ContainerState notYet(Member member) {
    boolean initializes =
        !report.situation().pod().spec().initContainers().isEmpty()
            && member.role() != Member.Role.EPHEMERAL;
    return state(new Waiting(initializes ? "PodInitializing" : "ContainerCreating", ""));
  }

  private static ContainerState state(Waiting why) {
    return ContainerState.EMPTY.withWaiting(
        ContainerStateWaiting.EMPTY.withReason(why.reason()).withMessage(why.message()));
  }

  private ContainerState terminated(Instance run) {
    if (run.exit().isEmpty()) {
      return lost();
    }
    Instance.Exit exit = run.exit().get();
    String message =
        Stream.of(exit.message(), report.lastWords().getOrDefault(run.id(), ""))
            .filter(part -> !part.isEmpty())
            .collect(joining(": "));
    return ContainerState.EMPTY.withTerminated(
        ContainerStateTerminated.EMPTY
            .withContainerID(report.idPrefix() + run.id())
            .withExitCode(exit.code())
            .withReason(exit.reason())
            .withMessage(message)
            .withStartedAt(run.startedAt().orElse(Instant.EPOCH))
            .withFinishedAt(exit.at()));
  }
}
