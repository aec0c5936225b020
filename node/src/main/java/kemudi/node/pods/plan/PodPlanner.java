package kemudi.node.pods.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.lifecycle.Backoff;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.Sandbox;

/// Decides what to do next about one pod. Carrying out the steps changes what is observed, and the
/// next plan goes on from there, until one is empty.
public final class PodPlanner {
  private static final Backoff CRASH_LOOP =
      new Backoff(Duration.ofSeconds(10), Duration.ofMinutes(5));

  /// A run this long shows that a container is not in a loop.
  private static final Duration LONG_RUN = Duration.ofMinutes(10);

  /// The latest run, and the one that `logs --previous` shows.
  private static final int RUNS_KEPT = 2;

  private final Situation situation;
  private final Observed observed;
  private final List<Step> steps = new ArrayList<>();

  private PodPlanner(Situation situation) {
    this.situation = situation;
    this.observed = situation.observed();
  }

  public static List<Step> plan(Situation situation) {
    PodPlanner planner = new PodPlanner(situation);
    if (situation.isStopping()) {
      planner.end();
    } else {
      planner.run();
    }
    return List.copyOf(planner.steps);
  }

  /// Stops the containers together, then the sidecars from last to first, then the sandbox.
  private void end() {
    List<Instance> sidecars =
        situation
            .withRole(Member.Role.SIDECAR)
            .flatMap(member -> situation.latest(member).stream())
            .filter(Instance::mayBeRunning)
            .toList();
    List<Instance> others =
        observed.alive().stream().filter(each -> !sidecars.contains(each)).toList();
    if (!others.isEmpty()) {
      others.forEach(this::stop);
    } else if (!sidecars.isEmpty()) {
      stop(sidecars.getLast());
    } else {
      release(observed.sandboxes());
      boolean evicted = situation.pod().status().reason().equals(Reclaim.Eviction.REASON);
      if (situation.canShed() && (evicted || situation.reclaim().remains())) {
        observed.instances().forEach(run -> steps.add(new Step.Remove(run)));
      }
    }
  }

  private void run() {
    if (observed.readySandbox().isPresent()) {
      removeLeftovers();
      runContainers();
    } else if (!observed.alive().isEmpty()) {
      observed.alive().forEach(this::stop);
    } else {
      release(observed.sandboxes());
      observed.sandboxes().stream()
          .skip(1)
          .filter(sandbox -> !holds(sandbox, observed.instances()))
          .forEach(sandbox -> steps.add(new Step.RemoveSandbox(sandbox.id())));
      steps.add(
          observed.sandboxes().isEmpty()
              ? new Step.RunSandbox(0, "it has no sandbox")
              : new Step.RunSandbox(
                  observed.sandboxes().getFirst().attempt() + 1, "its sandbox has ended"));
    }
    situation.deadline().ifPresent(deadline -> steps.add(new Step.LookAgain(deadline)));
  }

  private void removeLeftovers() {
    List<Instance> kept = new ArrayList<>();
    for (Instance instance : observed.instances()) {
      // One that was never started is from a daemon that died between the two calls.
      if (instance.state() == Instance.State.CREATED
          || (!instance.mayBeRunning()
              && observed.runs(instance.name()).indexOf(instance) >= RUNS_KEPT)) {
        steps.add(new Step.Remove(instance));
      } else {
        kept.add(instance);
      }
    }
    List<Sandbox> earlier = observed.sandboxes().stream().skip(1).toList();
    release(earlier);
    earlier.stream()
        .filter(sandbox -> !holds(sandbox, kept))
        .forEach(sandbox -> steps.add(new Step.RemoveSandbox(sandbox.id())));
  }

  private static boolean holds(Sandbox sandbox, List<Instance> instances) {
    return instances.stream().anyMatch(instance -> instance.sandboxId().equals(sandbox.id()));
  }

  private void runContainers() {
    Optional<Member> awaited = situation.awaitedInit();
    boolean itsTurn = true;
    for (Member member : situation.members()) {
      Optional<Instance> alive = situation.latest(member).filter(Instance::mayBeRunning);
      boolean isAwaited = awaited.filter(member::equals).isPresent();
      if (alive.isPresent()) {
        stopIfUnfit(member, alive.get());
      } else if (member.role() == Member.Role.INIT
          ? isAwaited
          : itsTurn || member.role() == Member.Role.EPHEMERAL) {
        startIfDue(member);
      }
      // Charts rely on a postStart hook holding back the containers after it.
      itsTurn &= !isAwaited && alive.filter(run -> !situation.healthOf(run).hookDone()).isEmpty();
    }
  }

  private void stopIfUnfit(Member member, Instance run) {
    Optional<Health.Verdict> verdict = situation.healthOf(run).verdict();
    if (verdict.isPresent()) {
      steps.add(
          new Step.Stop(run, verdict.get().grace().orElse(situation.grace()), verdict.get().why()));
    } else if (!run.isRunning()) {
      steps.add(
          new Step.Stop(
              run, situation.grace(), "Container " + run.name() + " is in an unknown state"));
    } else if (hasChanged(member, run)) {
      steps.add(
          new Step.Stop(
              run,
              situation.grace(),
              "Container " + run.name() + " definition changed, will be restarted"));
    } else if (situation.sizes().needsRestart(member, run)) {
      steps.add(
          new Step.Stop(
              run, situation.grace(), "Container " + run.name() + " resize requires restart"));
    } else if (situation.sizes().lags(member, run)) {
      steps.add(new Step.Resize(member, run));
    }
  }

  private static boolean hasChanged(Member member, Instance run) {
    return !run.note(Notes.IMAGE).equals(member.spec().image());
  }

  private void startIfDue(Member member) {
    Optional<Instance> latest = situation.latest(member);
    if (latest.isEmpty()) {
      // If the runtime lost its data, the API still knows that the container has run.
      Optional<ContainerStatus> known =
          member
              .reported(situation.pod().status())
              .filter(status -> !status.containerID().isEmpty());
      if (known.isEmpty() || member.role() != Member.Role.EPHEMERAL) {
        steps.add(
            new Step.Start(
                member,
                known.map(status -> status.restartCount() + 1).orElse(0),
                0,
                "it has not run"));
      }
      return;
    }
    Instance ended = latest.get();
    int attempt = ended.attempt() + 1;
    boolean inOldSandbox = situation.current(member).isEmpty();
    if (inOldSandbox && (member.initializes() || situation.restarts(member, ended))) {
      steps.add(new Step.Start(member, attempt, 0, "its sandbox is new"));
    } else if (situation.restarts(member, ended)) {
      int streak =
          hasChanged(member, ended) || situation.sizes().needsRestart(member, ended)
              ? 0
              : streak(ended);
      Duration delay = streak == 0 ? Duration.ZERO : CRASH_LOOP.after(streak);
      Instance.Exit exit = ended.exit().orElseThrow();
      Instant due = exit.at().plus(delay);
      // An exit in the future means that the clock was set back, which must not prolong the wait.
      boolean waits = situation.now().isBefore(due) && !situation.now().isBefore(exit.at());
      steps.add(
          waits
              ? new Step.BackOff(member, delay, due)
              : new Step.Start(member, attempt, streak + 1, "it exited with " + exit.code()));
    }
  }

  private static int streak(Instance ended) {
    Instant end = ended.exit().orElseThrow().at();
    boolean ranLong =
        ended.startedAt().filter(start -> start.plus(LONG_RUN).isBefore(end)).isPresent();
    String note = ended.note(Notes.STREAK);
    return ranLong || note.isEmpty() ? 0 : Integer.parseInt(note);
  }

  private void stop(Instance instance) {
    steps.add(new Step.Stop(instance, situation.grace(), "Stopping container " + instance.name()));
  }

  private void release(List<Sandbox> sandboxes) {
    sandboxes.stream()
        .map(Sandbox::id)
        .filter(id -> !situation.released().contains(id))
        .forEach(id -> steps.add(new Step.StopSandbox(id)));
  }
}
