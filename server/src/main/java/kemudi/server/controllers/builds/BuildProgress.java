package kemudi.server.controllers.builds;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import kemudi.model.api.core.ContainerState;
import kemudi.model.api.core.ContainerStateTerminated;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.api.openshift.build.BuildCondition;
import kemudi.model.api.openshift.build.BuildStatus;
import kemudi.model.build.BuildImages;
import kemudi.model.build.BuildPods;
import kemudi.model.build.Builds;

/// Decides what a Build's status is, from its pod and from the other Builds of its BuildConfig.
final class BuildProgress {
  /// Why a container waits that no later try would start.
  private static final Set<String> HOPELESS =
      Set.of("CreateContainerConfigError", "CreateContainerError", "ErrImageNeverPull");

  /// What a new Build is to do.
  enum Turn {
    START,
    WAIT,
    GIVE_WAY
  }

  private BuildProgress() {}

  static Turn turn(Build build, List<Build> siblings) {
    String policy = build.labels().getOrDefault("openshift.io/build.start-policy", "Serial");
    List<Build> open =
        siblings.stream()
            .filter(other -> !other.key().equals(build.key()) && !Builds.hasEnded(other))
            .toList();
    Predicate<Build> earlier = other -> Builds.number(other) < Builds.number(build);
    if (policy.equals("Parallel") || open.stream().noneMatch(earlier)) {
      return Turn.START;
    }
    return policy.equals("SerialLatestOnly") && !open.stream().allMatch(earlier)
        ? Turn.GIVE_WAY
        : Turn.WAIT;
  }

  static Build following(Build was, Pod pod, Instant now) {
    Build build =
        was.editMetadata(metadata -> metadata.putInAnnotations(Builds.POD_NAME, pod.name()))
            .editStatus(status -> status.withOutputDockerImageReference(BuildImages.output(was)));
    ContainerState state =
        pod.status().containerStatuses().stream()
            .filter(each -> each.name().equals(BuildPods.CONTAINER))
            .findFirst()
            .orElse(ContainerStatus.EMPTY)
            .state();
    if (pod.status().reason().equals("DeadlineExceeded")) {
      return ended(
          build,
          Builds.FAILED,
          "DeadlineExceeded",
          "The build ran for longer than its completionDeadlineSeconds of "
              + build.spec().completionDeadlineSeconds()
              + ".",
          now);
    }
    if (pod.status().reason().equals("Evicted")) {
      return ended(build, Builds.FAILED, "BuildPodEvicted", pod.status().message(), now);
    }
    if (pod.isDeleting()) {
      return podDeleted(build, now);
    }
    if (state.terminated() != null) {
      ContainerStateTerminated end = state.terminatedOrEmpty();
      // A pod that is past its deadline says so only once it has a last phase, and one that was
      // given a sidecar may never have one.
      return end.exitCode() == 0
              || pod.status().phase().equals("Failed")
              || end.message().lines().anyMatch(line -> line.startsWith("reason="))
          ? finished(started(build, end.startedAtOr(now)), end, now)
          : build;
    }
    if (state.running() != null) {
      return inPhase(
          started(build, state.runningOrEmpty().startedAtOr(now)), Builds.RUNNING, "", "", now);
    }
    if (pod.status().phase().equals("Failed")) {
      return ended(
          build,
          Builds.FAILED,
          "GenericBuildFailed",
          "Its pod failed: " + pod.status().message(),
          now);
    }
    if (HOPELESS.contains(state.waitingOrEmpty().reason())) {
      return ended(
          build, Builds.FAILED, "CannotCreateBuildPod", state.waitingOrEmpty().message(), now);
    }
    String unscheduled =
        pod.status().conditions().stream()
            .filter(each -> each.type().equals("PodScheduled") && each.status().equals("False"))
            .map(PodCondition::message)
            .findFirst()
            .orElse("");
    return inPhase(
        build, Builds.PENDING, unscheduled.isEmpty() ? "" : "Unschedulable", unscheduled, now);
  }

  /// The build's script ends with a report of `key=value` lines.
  private static Build finished(Build build, ContainerStateTerminated end, Instant now) {
    Map<String, String> report = new HashMap<>();
    end.message()
        .lines()
        .map(line -> line.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> report.put(pair[0], pair[1]));
    UnaryOperator<String> told = key -> report.getOrDefault(key, "");
    Build known =
        !told.apply("commit").matches("[0-9a-f]+")
            ? build
            : build.editSpec(
                spec ->
                    spec.editRevision(
                        revision ->
                            revision
                                .withType("Git")
                                .editGit(
                                    git ->
                                        git.withCommit(told.apply("commit"))
                                            .withMessage(told.apply("subject"))
                                            .editAuthor(
                                                author ->
                                                    author
                                                        .withName(told.apply("author"))
                                                        .withEmail(told.apply("email"))))));
    if (end.exitCode() == 0) {
      String digest = told.apply("digest");
      return ended(
          digest.isEmpty()
              ? known
              : known.editStatus(
                  status ->
                      status.editOutput(output -> output.editTo(to -> to.withImageDigest(digest)))),
          Builds.COMPLETE,
          "",
          "",
          now);
    }
    if (end.reason().equals("OOMKilled")) {
      return ended(
          known,
          Builds.FAILED,
          "OutOfMemoryKilled",
          "The build ran out of memory; raise resources.limits.memory.",
          now);
    }
    return report.containsKey("reason")
        ? ended(known, Builds.FAILED, told.apply("reason"), told.apply("message"), now)
        : ended(
            known,
            Builds.FAILED,
            "GenericBuildFailed",
            "The build was cut short with exit code %d (%s). %s"
                .formatted(end.exitCode(), end.reason(), report.isEmpty() ? end.message() : "")
                .strip(),
            now);
  }

  static Build podDeleted(Build build, Instant now) {
    return ended(
        build,
        Builds.ERROR,
        "BuildPodDeleted",
        "The pod for this build was deleted before the build completed.",
        now);
  }

  static Build cancelled(Build build, String why, Instant now) {
    return ended(
        build.editStatus(status -> status.withCancelled(true)),
        Builds.CANCELLED,
        "CancelledBuild",
        why,
        now);
  }

  private static Build started(Build build, Instant at) {
    return build.editStatus(status -> status.withStartTimestamp(status.startTimestampOr(at)));
  }

  static Build ended(Build build, String phase, String reason, String message, Instant now) {
    Instant start = build.status().startTimestampOr(now);
    return inPhase(started(build, start), phase, reason, message, now)
        .editStatus(
            status ->
                status
                    .withCompletionTimestamp(now)
                    .withDuration(
                        Duration.between(start, now).truncatedTo(ChronoUnit.SECONDS).toNanos()));
  }

  /// Each phase that it has been in is also a condition, for `kubectl wait`.
  static Build inPhase(Build build, String phase, String reason, String message, Instant now) {
    BuildStatus status =
        build
            .status()
            .withPhase(phase)
            .withReason(reason)
            .withMessage(message)
            .editEachOfConditions(
                each -> each.withStatus(each.type().equals(phase) ? "True" : "False"));
    return build.withStatus(
        status.conditions().stream().anyMatch(each -> each.type().equals(phase))
            ? status
            : status.addToConditions(
                BuildCondition.EMPTY
                    .withType(phase)
                    .withStatus("True")
                    .withReason(reason)
                    .withMessage(message)
                    .withLastTransitionTime(now)
                    .withLastUpdateTime(now)));
  }
}
