package kemudi.node.pods;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.control.Next;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Unsupported;
import kemudi.node.pods.images.PodImages;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.PodPlanner;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Step;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.pods.probes.PodProbes;
import kemudi.node.pods.sources.Sources;
import kemudi.node.pods.sources.Tokens;
import kemudi.node.pods.sources.Watches;
import kemudi.node.pods.volumes.DryVolumes;
import kemudi.node.pods.volumes.PodVolumes;
import kemudi.node.pods.volumes.Volumes;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.RuntimeState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Carries out the plans for one pod, and tells in Events what it did and what it could not.
final class StepRunner implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepRunner.class);
  private static final Backoff RETRY = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(15));

  /// What came of one plan.
  ///
  /// @param changed whether the runtime now has something that the plan did not know of
  /// @param waiting by container name, what kept it from starting
  record Result(boolean changed, Map<String, Waiting> waiting, Next next) {}

  private final NodeContext context;
  private final Surroundings node;
  private final Watches watches;
  private final PodProbes probes;
  private final LastWords lastWords;
  private final Threads threads = new Threads("pod work");
  private final Tokens tokens;
  private final Volumes volumes;
  private final PodImages images;
  private final Launcher launcher;
  private final Stopper stopper;
  private final Resizer resizer;
  private final Set<String> released = new HashSet<>();
  private final Set<String> warned = new HashSet<>();
  private int refusedPasses;
  private Duration nextSandboxTry = Duration.ZERO;

  StepRunner(
      PodWorker.Crew crew,
      String podUid,
      PodProbes probes,
      LastWords lastWords,
      Resizer resizer,
      Runnable wake) {
    this.resizer = resizer;
    this.context = crew.context();
    this.node = crew.node();
    this.watches = crew.watches();
    this.probes = probes;
    this.lastWords = lastWords;
    this.tokens = new Tokens(context.client(), context.timers());
    this.volumes =
        switch (crew.footing()) {
          case MACHINE -> new PodVolumes(node.folders(), podUid, tokens, context.client());
          case API_ALONE -> new DryVolumes(tokens, context.client());
        };
    this.images = new PodImages(crew.puller(), context.events(), context.timers(), threads, wake);
    this.launcher = new Launcher(context, node, volumes, lastWords);
    this.stopper = new Stopper(context, node, threads, wake);
  }

  Result run(Situation situation, RuntimeState.Up runtime) throws IOException {
    return new Pass(situation, runtime).run();
  }

  /// Says that the pod is over, before its volumes are removed.
  void abandon() {
    volumes.abandon();
  }

  /// The sandboxes that it has stopped.
  Set<String> released() {
    return Set.copyOf(released);
  }

  /// The carrying out of one plan.
  private final class Pass {
    private final Situation situation;
    private final Pod pod;
    private final RuntimeState.Up runtime;
    private final Sources sources;
    private final Map<String, Waiting> waiting = new HashMap<>();
    private Next next = Next.DONE;
    private boolean changed;
    private boolean refused;

    Pass(Situation situation, RuntimeState.Up runtime) {
      this.situation = situation;
      this.pod = situation.pod();
      this.runtime = runtime;
      this.sources = Sources.of(pod, watches);
    }

    Result run() throws IOException {
      stopper.follow(situation.observed());
      if (!situation.isStopping()) {
        prepare();
      }
      for (Step step : PodPlanner.plan(situation)) {
        LOG.debug("{}: {}", pod.key(), step);
        apply(step);
      }
      refusedPasses = refused ? refusedPasses + 1 : 0;
      if (refused) {
        next = next.orSooner(Next.after(RETRY.after(refusedPasses)));
      }
      return new Result(changed, Map.copyOf(waiting), next);
    }

    private void prepare() {
      resizer.follow(situation);
      Unsupported.warnings(pod).stream()
          .filter(warned::add)
          .forEach(warning -> context.events().warning(pod.reference(), "NotSupported", warning));
      List<String> complaints = volumes.refresh(launcher.self(situation), sources);
      complaints.forEach(
          complaint -> context.events().warning(pod.reference(), "FailedMount", complaint));
      // Room for a deferred resize comes with the end of another pod, which does not wake this one.
      refused =
          !complaints.isEmpty()
              || situation
                  .sizes()
                  .pending()
                  .filter(why -> why.reason().equals("Deferred"))
                  .isPresent();
      tokens.nextRenewal().filter(situation.now()::isBefore).ifPresent(this::lookAgain);
    }

    private void apply(Step step) throws IOException {
      switch (step) {
        case Step.RunSandbox sandbox -> runSandbox(sandbox);
        case Step.Start start -> start(start);
        case Step.BackOff backOff -> backOff(backOff);
        case Step.LookAgain(Instant at) -> lookAgain(at);
        case Step.Resize resize -> {
          boolean done = resizer.give(situation, resize);
          changed |= done;
          refused |= !done;
        }
        case Step.Stop stop -> {
          probes.spare(stop.instance().id());
          stopper.stop(situation, stop);
        }
        case Step.StopSandbox(String id) -> {
          node.runtime().stopSandbox(id);
          changed |= released.add(id);
          if (id.equals(situation.observed().sandboxes().getFirst().id())) {
            node.gates().release(pod.uid());
          }
        }
        case Step.RemoveSandbox(String id) -> {
          node.runtime().removeSandbox(id);
          released.remove(id);
        }
        case Step.Remove(Instance run) -> {
          node.runtime().removeContainer(run.id());
          node.logs().remove(pod, run);
          lastWords.remove(run);
        }
      }
    }

    private void runSandbox(Step.RunSandbox step) throws IOException {
      // A failed try leaves traces in the runtime that wake us, so a timer alone would not slow it.
      Duration early = nextSandboxTry.minus(context.timers().elapsed());
      if (early.isPositive() || !volumes.areReady(pod)) {
        refused = true;
      } else if (runtime.networkComplaint().isPresent() && !pod.spec().hostNetwork()) {
        context
            .events()
            .warning(
                pod.reference(),
                "NetworkNotReady",
                "network is not ready: " + runtime.networkComplaint().get());
      } else {
        try {
          if (!situation.observed().instances().isEmpty()) {
            context
                .events()
                .normal(
                    pod.reference(),
                    "SandboxChanged",
                    "Pod sandbox changed, it will be killed and re-created.");
          }
          launcher.runSandbox(pod, step.attempt());
          changed = true;
        } catch (Refusal e) {
          context.events().warning(pod.reference(), e.reason(), e.getMessage());
          nextSandboxTry = context.timers().elapsed().plus(RETRY.after(refusedPasses + 1));
          refused = true;
        }
      }
    }

    private void start(Step.Start step) throws IOException {
      Member member = step.member();
      if (changed
          && situation.members().stream()
              .anyMatch(each -> each.spec().lifecycleOrEmpty().postStart() != null)) {
        return; // the next plan knows whether a hook holds this one back
      }
      try {
        Unsupported.refuse(pod, member.spec());
        checkImageAccess(member);
        switch (images.ensure(pod, member, sources)) {
          case PodImages.NotYet(Optional<Waiting> why, Next retry) -> {
            why.ifPresent(reason -> waiting.put(member.name(), reason));
            next = next.orSooner(retry);
          }
          case PodImages.Ready(Cri.Image image) -> {
            launcher.start(situation, step, image, sources);
            images.used(member);
            changed = true;
          }
        }
      } catch (Refusal e) {
        context
            .events()
            .warning(
                member.reference(pod),
                e.reason().equals("ErrImageNeverPull") ? e.reason() : "Failed",
                "Error: " + e.getMessage());
        waiting.put(member.name(), new Waiting(e.reason(), e.getMessage()));
        refused = true;
      }
    }

    private void checkImageAccess(Member member) {
      try {
        Optional<String> refusal =
            node.gates().imageRefusal(pod.namespace(), member.spec().image());
        if (refusal.isPresent()) {
          throw new Refusal("ErrImagePull", refusal.get());
        }
      } catch (ApiException | Problem e) {
        throw new Refusal(
            "ErrImagePull", "cannot tell whether the pod may use its image: " + e.getMessage(), e);
      }
    }

    private void backOff(Step.BackOff step) {
      String name = step.member().name();
      String who = "%s_%s(%s)".formatted(pod.name(), pod.namespace(), pod.uid());
      Duration delay = step.delay();
      String time =
          (delay.toMinutes() > 0 ? delay.toMinutes() + "m" : "") + delay.toSecondsPart() + "s";
      context
          .events()
          .warning(
              step.member().reference(pod),
              "BackOff",
              "Back-off restarting failed container " + name + " in pod " + who);
      waiting.put(
          name,
          new Waiting(
              "CrashLoopBackOff",
              "back-off %s restarting failed container=%s pod=%s".formatted(time, name, who)));
      lookAgain(step.until());
    }

    private void lookAgain(Instant at) {
      next = next.orSooner(Next.after(Duration.between(context.timers().instant(), at)));
    }
  }

  @Override
  public void close() {
    threads.close();
  }
}
