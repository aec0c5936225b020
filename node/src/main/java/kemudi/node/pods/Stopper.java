package kemudi.node.pods;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import kemudi.model.api.core.LifecycleHandler;
import kemudi.model.lifecycle.Threads;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Step;
import kemudi.node.pods.probes.Finding;
import kemudi.node.pods.probes.Target;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.RuntimeFailure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Stops the containers of one pod gracefully: first the `preStop` hook, then the signal, and the
/// kill when the grace has run out.
final class Stopper {
  private static final Logger LOG = LoggerFactory.getLogger(Stopper.class);

  /// What a container gets between signal and kill when its hook has used up the grace.
  private static final Duration LAST_CHANCE = Duration.ofSeconds(2);

  private final NodeContext context;
  private final Surroundings node;
  private final Threads threads;
  private final Runnable wake;

  /// By container id, the grace of the stop that is under way.
  private final Map<String, Duration> stopping = new ConcurrentHashMap<>();

  private Optional<Duration> podDeadline = Optional.empty();

  Stopper(NodeContext context, Surroundings node, Threads threads, Runnable wake) {
    this.context = context;
    this.node = node;
    this.threads = threads;
    this.wake = wake;
  }

  /// Begins a stop and returns. Asking again changes nothing, unless the grace is shorter.
  void stop(Situation situation, Step.Stop step) {
    Instance run = step.instance();
    Duration earlier = stopping.get(run.id());
    if (earlier != null && earlier.compareTo(step.grace()) <= 0) {
      return;
    }
    stopping.put(run.id(), step.grace());
    Duration own = context.timers().elapsed().plus(step.grace());
    if (situation.isStopping()) { // sidecars stop later, but within the same grace
      podDeadline = Optional.of(podDeadline.filter(set -> set.compareTo(own) < 0).orElse(own));
    }
    Duration deadline = podDeadline.orElse(own);
    Optional<Member> member =
        Member.named(situation.pod(), run.name()).filter(_ -> earlier == null);
    threads.start(
        () -> {
          if (member.isPresent()) {
            context.events().normal(member.get().reference(situation.pod()), "Killing", step.why());
            runHook(situation, member.get(), run, left(deadline));
          }
          signal(
              run,
              Collections.max(
                  List.of(left(deadline), Collections.min(List.of(step.grace(), LAST_CHANCE)))));
        });
  }

  private void runHook(Situation situation, Member member, Instance run, Duration patience)
      throws InterruptedException {
    LifecycleHandler hook = member.spec().lifecycleOrEmpty().preStop();
    if (hook != null && patience.isPositive() && run.isRunning()) {
      String address =
          Report.addresses(situation, context.address().toString()).stream().findFirst().orElse("");
      Finding finding =
          node.checks().hook(hook, new Target(run.id(), member.spec(), address), patience);
      if (finding.kind() != Finding.Kind.PASSED) {
        context
            .events()
            .warning(
                member.reference(situation.pod()),
                "FailedPreStopHook",
                "PreStopHook failed: " + finding.detail());
      }
    }
  }

  private void signal(Instance run, Duration grace) throws InterruptedException {
    try {
      node.runtime().stopContainer(run.id(), grace);
    } catch (RuntimeFailure e) {
      LOG.warn("cannot stop container {}, and will try again: {}", run.id(), e.getMessage());
      Thread.sleep(Duration.ofSeconds(1));
      stopping.remove(run.id());
    }
    wake.run();
  }

  /// Forgets the stops that are seen to be complete.
  void follow(Observed observed) {
    stopping
        .keySet()
        .retainAll(observed.alive().stream().map(Instance::id).collect(Collectors.toSet()));
  }

  private Duration left(Duration deadline) {
    return deadline.minus(context.timers().elapsed());
  }
}
