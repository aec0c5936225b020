package kemudi.node.pods.probes;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import kemudi.model.api.core.Pod;
import kemudi.model.control.EventRecorder;
import kemudi.model.lifecycle.Timers;
import kemudi.node.pods.plan.Health;
import kemudi.node.pods.plan.Member;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;

/// The checkups of one pod, which follow what is observed to run.
public final class PodProbes implements AutoCloseable {
  private final Checkup.Means means;
  private final Map<String, Checkup> checkups = new ConcurrentHashMap<>();

  public PodProbes(Checks checks, EventRecorder events, Timers timers, Runnable wake) {
    this.means = new Checkup.Means(checks, events, timers, wake);
  }

  /// Begins to check what has begun to run, stops checking what has ended, and returns all that is
  /// known, by container id.
  public Map<String, Health> follow(Pod pod, Observed observed, String podAddress) {
    Map<String, Health> known = new HashMap<>();
    for (Member member : Member.allOf(pod)) {
      observed
          .latest(member.name())
          .ifPresent(
              run -> {
                Checkup checkup =
                    run.isRunning()
                        ? checkups.computeIfAbsent(
                            run.id(), _ -> begin(pod, member, run, podAddress))
                        : checkups.get(run.id());
                if (checkup != null) {
                  Health health = checkup.health();
                  known.put(
                      run.id(), means.checks().holdsBack(run.id()) ? health.unready() : health);
                  if (!run.isRunning()) {
                    checkup.close(); // but kept, for its verdict
                  }
                }
              });
    }
    for (String id : List.copyOf(checkups.keySet())) {
      if (!known.containsKey(id)) {
        requireNonNull(checkups.remove(id)).close();
      }
    }
    return known;
  }

  /// A run that the API knows as running was started by an earlier daemon. It keeps its readiness,
  /// so that a restart of ours takes no pod out of its Service, and its hook is not run again.
  private Checkup begin(Pod pod, Member member, Instance run, String podAddress) {
    Health known =
        member
            .reported(pod.status())
            .filter(
                status ->
                    status.containerID().endsWith("://" + run.id())
                        && status.state().running() != null)
            .map(
                status ->
                    new Health(true, status.startedOr(false), status.ready(), Optional.empty()))
            .orElse(Checkup.fresh(member.spec()));
    Checkup checkup =
        new Checkup(
            means,
            new Target(run.id(), member.spec(), podAddress),
            member.reference(pod),
            run.startedAt().orElse(means.timers().instant()),
            known);
    checkup.start();
    return checkup;
  }

  /// Ends the probes that kill, for a container that is being stopped anyway.
  public void spare(String containerId) {
    Optional.ofNullable(checkups.get(containerId)).ifPresent(Checkup::spare);
  }

  @Override
  public void close() {
    checkups.values().forEach(Checkup::close);
    checkups.clear();
  }
}
