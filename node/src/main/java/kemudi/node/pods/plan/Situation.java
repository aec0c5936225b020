package kemudi.node.pods.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.Sandbox;

/// All that is known of one pod at one moment.
///
/// @param health by container id, for each container's latest run
/// @param released the sandboxes that are known to have given their address back
/// @param startTime when this node took the pod on
/// @param rejection why this node will not run it, if it will not
public record Situation(
    Pod pod,
    Observed observed,
    Map<String, Health> health,
    Set<String> released,
    Instant startTime,
    Optional<Waiting> rejection,
    Reclaim reclaim,
    Sizes sizes,
    Instant now) {
  private static final long DEFAULT_GRACE_SECONDS = 30;

  /// Anything longer is as good as for ever, and would overflow a time.
  private static final long LONGEST_SECONDS = Integer.MAX_VALUE;

  public static boolean isTerminal(String phase) {
    return phase.equals("Succeeded") || phase.equals("Failed");
  }

  public Situation with(Sizes newer) {
    return new Situation(
        pod, observed, health, released, startTime, rejection, reclaim, newer, now);
  }

  public List<Member> members() {
    return Member.allOf(pod);
  }

  public Health healthOf(Instance instance) {
    return health.getOrDefault(instance.id(), Health.UNPROVEN);
  }

  public Optional<Instance> latest(Member member) {
    return observed.latest(member.name());
  }

  /// A container's latest run, if that was in the newest sandbox. In a new sandbox, as after a
  /// reboot, a pod initializes again.
  Optional<Instance> current(Member member) {
    String sandbox = observed.sandboxes().stream().findFirst().map(Sandbox::id).orElse("");
    return latest(member).filter(instance -> instance.sandboxId().equals(sandbox));
  }

  /// The init container or sidecar that the pod waits for, if any.
  public Optional<Member> awaitedInit() {
    List<Member> members = members();
    for (int index = members.size() - 1; index >= 0; index--) {
      Member member = members.get(index);
      Optional<Instance> run = current(member);
      if (member.role() != Member.Role.EPHEMERAL && run.isPresent()) {
        // Whatever comes before the last one to have run has had its turn.
        return members.stream()
            .skip(hasHadItsTurn(member, run.get()) ? index + 1 : index)
            .findFirst()
            .filter(Member::initializes);
      }
    }
    return members.stream().findFirst().filter(Member::initializes);
  }

  private boolean hasHadItsTurn(Member member, Instance run) {
    return member.role() == Member.Role.INIT
        ? run.succeeded()
        : run.isRunning() && healthOf(run).started();
  }

  /// Whether a container that ended this way is to run again.
  boolean restarts(Member member, Instance ended) {
    String policy = pod.spec().restartPolicy();
    return switch (member.role()) {
      case SIDECAR -> true;
      case EPHEMERAL -> false;
      case INIT -> ended.failed() && !policy.equals("Never");
      // One that a probe or a resize had killed has not finished its work, however politely it
      // left.
      case MAIN ->
          !policy.equals("Never")
              && (ended.failed()
                  || healthOf(ended).verdict().isPresent()
                  || sizes.needsRestart(member, ended)
                  || !policy.equals("OnFailure"));
    };
  }

  /// Whether nothing is to be started any more.
  public boolean isEnding() {
    return pod.isDeleting()
        || isTerminal(pod.status().phase())
        || failure().isPresent()
        || hasRunItsCourse();
  }

  /// Whether nothing is to run now. A pod that is not also ending runs again after the next boot.
  public boolean isStopping() {
    return reclaim.shutdown() || isEnding();
  }

  /// Whether a shutdown has stopped all of it, the sandbox too.
  public boolean isShutDown() {
    return reclaim.shutdown() && observed.alive().isEmpty() && observed.readySandbox().isEmpty();
  }

  /// Why a shutdown fails the pod, if it does. One that runs to completion has not finished its
  /// work, however politely it leaves.
  Optional<Waiting> interruption() {
    return reclaim.shutdown()
            && List.of("Never", "OnFailure").contains(pod.spec().restartPolicy())
            && !observed.instances().isEmpty()
            && !isTerminal(pod.status().phase())
        ? Optional.of(
            new Waiting("Terminated", "Pod was terminated in response to imminent node shutdown."))
        : Optional.empty();
  }

  /// Why the pod as a whole has failed, whatever its containers do.
  Optional<Waiting> failure() {
    return rejection
        .or(
            () ->
                reclaim.eviction().map(why -> new Waiting(Reclaim.Eviction.REASON, why.message())))
        .or(this::interruption)
        .or(
            () ->
                deadline()
                    .filter(
                        deadline ->
                            !now.isBefore(deadline)
                                && !succeededBy(deadline)
                                && !isTerminal(pod.status().phase()))
                    .map(
                        _ ->
                            new Waiting(
                                "DeadlineExceeded",
                                "Pod was active on the node longer than the specified deadline")));
  }

  Optional<Instant> deadline() {
    return Optional.ofNullable(pod.spec().activeDeadlineSeconds())
        .map(seconds -> startTime.plusSeconds(Math.min(seconds, LONGEST_SECONDS)));
  }

  private boolean hasRunItsCourse() {
    boolean never = pod.spec().restartPolicy().equals("Never");
    if (never
        && observed.readySandbox().isEmpty()
        && members().stream().anyMatch(member -> latest(member).isPresent())) {
      return true; // a new sandbox would run something a second time
    }
    return (never
            && withRole(Member.Role.INIT)
                .anyMatch(member -> latest(member).filter(Instance::failed).isPresent()))
        || withRole(Member.Role.MAIN)
            .allMatch(
                member ->
                    latest(member)
                        .filter(run -> run.exit().isPresent() && !restarts(member, run))
                        .isPresent());
  }

  /// Whether every main container had ended well by a time.
  boolean succeededBy(Instant time) {
    return withRole(Member.Role.MAIN)
        .allMatch(
            member ->
                latest(member)
                    .flatMap(Instance::exit)
                    .filter(exit -> exit.code() == 0 && exit.at().isBefore(time))
                    .isPresent());
  }

  Stream<Member> withRole(Member.Role role) {
    return members().stream().filter(member -> member.role() == role);
  }

  /// Whether the API takes a container for running that is not, and so may be sending it traffic.
  public boolean hasUntoldExit() {
    return members().stream()
        .anyMatch(
            member ->
                latest(member).filter(Instance::isRunning).isEmpty()
                    && member
                        .reported(pod.status())
                        .filter(status -> status.state().running() != null)
                        .isPresent());
  }

  /// Whether the pod has ended, and so has its final phase.
  public boolean isOver() {
    return isEnding() && observed.alive().isEmpty();
  }

  /// Whether its ended containers can go. Until the API has its last phase, they are all that keeps
  /// a pod from running a second time.
  public boolean canShed() {
    return isOver()
        && !observed.instances().isEmpty()
        && (isTerminal(pod.status().phase()) || reclaim.eviction().isPresent());
  }

  /// Whether a running container has yet to get the resources that it is granted.
  public boolean isResizing() {
    return !isEnding()
        && members().stream()
            .anyMatch(
                member ->
                    latest(member)
                        .filter(run -> run.isRunning() && sizes.lags(member, run))
                        .isPresent());
  }

  /// How long its containers get to end.
  public Duration grace() {
    long seconds =
        pod.metadata()
            .deletionGracePeriodSecondsOr(
                pod.spec().terminationGracePeriodSecondsOr(DEFAULT_GRACE_SECONDS));
    long longest = reclaim.shutdown() ? Reclaim.SHUTDOWN_GRACE.toSeconds() : LONGEST_SECONDS;
    return Duration.ofSeconds(Math.clamp(seconds, 0, reclaim.eviction().isPresent() ? 1 : longest));
  }
}
