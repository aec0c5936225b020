package kemudi.server.controllers.deploymentconfigs;

import java.math.RoundingMode;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.apps.DeploymentStrategy;
import kemudi.model.api.openshift.apps.RollingDeploymentStrategyParams;
import kemudi.model.control.Next;
import kemudi.model.value.IntOrString;
import kemudi.model.workload.PodFacts;
import kemudi.server.kinds.deploymentconfigs.Version;

/// Decides the next step for the versions of one DeploymentConfig.
///
/// @param older all but the latest, oldest first
/// @param pods those of its versions and hooks
record VersionPlanner(
    DeploymentConfig config, Version latest, List<Version> older, List<Pod> pods, Instant now) {
  /// @param wanted versions as they should be, in the order in which to write them
  /// @param hook a pod to create
  record Plan(List<Version> wanted, Optional<Pod> hook, Next next) {
    static final Plan WAIT = of(List.of());

    static Plan of(List<Version> wanted) {
      return new Plan(wanted, Optional.empty(), Next.DONE);
    }
  }

  Plan plan() {
    List<Version> overtaken =
        older.stream()
            .filter(version -> !version.isOver())
            .map(version -> version.cancelled("newer deployment was found running"))
            .toList();
    if (!overtaken.isEmpty()) {
      return Plan.of(overtaken);
    }
    if (latest.isOver()) {
      return steady();
    }
    if (latest.isCancelled()) {
      return Plan.of(List.of(latest.in(Version.Phase.FAILED)));
    }
    if (latest.phase() == Version.Phase.NEW) {
      return Plan.of(List.of(latest.in(Version.Phase.RUNNING).progressedAt(now)));
    }
    return awaiting("pre")
        .orElseGet(() -> strategy().type().equals("Recreate") ? recreate() : rolling());
  }

  /// The newest version that rolled out has all replicas: after a failure, that is the way back.
  private Plan steady() {
    List<Version> all = Stream.concat(older.stream(), Stream.of(latest)).toList();
    Optional<Version> active = lastComplete(all);
    int replicas = config.spec().test() ? 0 : config.spec().replicas();
    return Plan.of(
        all.stream()
            .map(version -> version.scaledTo(active.equals(Optional.of(version)) ? replicas : 0))
            .toList());
  }

  private static Optional<Version> lastComplete(List<Version> versions) {
    return versions.reversed().stream()
        .filter(version -> version.phase() == Version.Phase.COMPLETE)
        .findFirst();
  }

  private Plan rolling() {
    RollingDeploymentStrategyParams params = strategy().rollingParamsOrEmpty();
    int desired = config.spec().replicas();
    int surge = params.maxSurgeOr(IntOrString.of(0)).scaled(desired, RoundingMode.UP);
    int unavailable =
        Math.max(
            params.maxUnavailableOr(IntOrString.of(0)).scaled(desired, RoundingMode.DOWN),
            surge == 0 ? 1 : 0);
    // The old pods that must stay are taken from the versions that have them available.
    int needed =
        latest.available() >= desired ? 0 : Math.max(0, desired - unavailable - latest.available());
    Optional<Version> active = lastComplete(older);
    int spare = Math.max(0, needed - active.map(Version::available).orElse(0));
    List<Version> wanted = new ArrayList<>();
    for (Version version : older) {
      if (!active.equals(Optional.of(version))) {
        int kept = Math.min(spare, version.available());
        wanted.add(version.scaledTo(kept));
        spare -= kept;
        needed -= kept;
      }
    }
    if (active.isPresent()) {
      wanted.add(active.get().scaledTo(Math.min(active.get().replicas(), needed)));
    }
    int room = desired + surge - wanted.stream().mapToInt(Version::replicas).sum();
    return step(
        wanted, Math.min(desired, Math.max(latest.replicas(), room)), params.timeoutSeconds());
  }

  private Plan recreate() {
    long timeout = strategy().recreateParamsOrEmpty().timeoutSeconds();
    List<Version> stopped = older.stream().map(version -> version.scaledTo(0)).toList();
    boolean oldPods =
        pods.stream()
            .anyMatch(
                pod ->
                    !PodFacts.isFinished(pod)
                        && older.stream()
                            .anyMatch(version -> pod.isControlledBy(version.controller())));
    if (!stopped.equals(older)) {
      return step(stopped, latest.replicas(), timeout);
    }
    return oldPods
        ? patiently(timeout, "the old pods did not stop")
        : awaiting("mid").orElseGet(() -> step(stopped, config.spec().replicas(), timeout));
  }

  /// Scales if there is something to scale, and else finishes or waits.
  private Plan step(List<Version> wantedOlder, int replicas, long timeoutSeconds) {
    if (replicas != latest.replicas() || !older.containsAll(wantedOlder)) {
      return Plan.of(
          Stream.concat(
                  wantedOlder.stream(), Stream.of(latest.scaledTo(replicas).progressedAt(now)))
              .toList());
    }
    if (latest.available() < config.spec().replicas()) {
      return patiently(timeoutSeconds, "its pods did not become available");
    }
    return awaiting("post").orElseGet(() -> Plan.of(List.of(latest.in(Version.Phase.COMPLETE))));
  }

  private Plan patiently(long timeoutSeconds, String otherwise) {
    Duration left = Duration.between(now, latest.progressed().plusSeconds(timeoutSeconds));
    return left.isPositive()
        ? new Plan(List.of(), Optional.empty(), Next.after(left))
        : Plan.of(List.of(latest.failed(otherwise + " within " + timeoutSeconds + " seconds")));
  }

  /// What to do for a hook; nothing once the rollout may go on.
  private Optional<Plan> awaiting(String moment) {
    return Hook.of(latest, moment)
        .flatMap(
            hook -> {
              Optional<Pod> pod =
                  pods.stream().filter(each -> each.name().equals(hook.podName())).findFirst();
              if (pod.isEmpty()) {
                return Optional.of(new Plan(List.of(), Optional.of(hook.pod()), Next.DONE));
              }
              if (pod.get().isDeleting() || !PodFacts.isFinished(pod.get())) {
                return Optional.of(Plan.WAIT);
              }
              return pod.get().status().phase().equals("Succeeded")
                      || hook.spec().failurePolicy().equals("Ignore")
                  ? Optional.empty()
                  : Optional.of(
                      Plan.of(
                          List.of(
                              latest.failed(
                                  "the "
                                      + moment
                                      + " hook failed: see `oc logs "
                                      + hook.podName()
                                      + "`"))));
            });
  }

  private DeploymentStrategy strategy() {
    return latest.config().spec().strategy();
  }
}
