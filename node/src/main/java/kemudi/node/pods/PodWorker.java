package kemudi.node.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.control.Next;
import kemudi.model.lifecycle.Backoff;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Threads;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Unsupported;
import kemudi.node.pods.images.PodImages;
import kemudi.node.pods.images.Puller;
import kemudi.node.pods.plan.Health;
import kemudi.node.pods.plan.Member;
import kemudi.node.pods.plan.PodPlanner;
import kemudi.node.pods.plan.Refusal;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Step;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.pods.probes.PodProbes;
import kemudi.node.pods.sources.Sources;
import kemudi.node.pods.sources.Tokens;
import kemudi.node.pods.sources.Watches;
import kemudi.node.pods.volumes.PodVolumes;
import kemudi.node.runtime.Cri;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.RuntimeState;
import kemudi.node.runtime.Sandbox;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Looks after one pod. Its passes never overlap, and each one observes afresh, so a pass that
/// fails half way, or a daemon that dies in one, costs nothing but time.
final class PodWorker implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PodWorker.class);
  private static final Backoff RETRY = new Backoff(Duration.ofMillis(250), Duration.ofSeconds(15));

  /// What all workers share.
  record Crew(
      NodeContext context,
      Surroundings node,
      Admission admission,
      StatusWriter statuses,
      Watches watches,
      Puller puller) {}

  private final Crew crew;
  private final NodeContext context;
  private final Surroundings node;
  private final String uid;
  private final Threads threads = new Threads("pod work");
  private final Tokens tokens;
  private final PodVolumes volumes;
  private final PodImages images;
  private final PodProbes probes;
  private final LastWords lastWords;
  private final Launcher launcher;
  private final Stopper stopper;
  private final Set<String> released = new HashSet<>();
  private final Set<String> warned = new HashSet<>();
  private volatile @Nullable Report report;
  private int refusedPasses;
  private Duration nextSandboxTry = Duration.ZERO;

  PodWorker(Crew crew, String uid, Runnable wake) {
    this.crew = crew;
    this.context = crew.context();
    this.node = crew.node();
    this.uid = uid;
    this.tokens = new Tokens(context.client(), context.timers());
    this.volumes = new PodVolumes(node.folders(), uid, tokens);
    this.images = new PodImages(crew.puller(), context.events(), context.timers(), threads, wake);
    this.probes = new PodProbes(node.checks(), context.events(), context.timers(), wake);
    this.lastWords = new LastWords(node.folders().onDisk(uid), node.logs());
    this.launcher = new Launcher(context, node, volumes, lastWords);
    this.stopper = new Stopper(context, node, threads, wake);
  }

  /// What the latest pass found.
  Optional<Report> report() {
    return Optional.ofNullable(report);
  }

  /// Brings a pod one plan closer to its spec, and says when to come back.
  Next reconcile(Pod pod, RuntimeState.Up runtime) throws IOException {
    boolean first = report == null;
    Files.createDirectories(node.folders().onDisk(uid));
    Situation situation = look(pod, node.runtime().observe(uid));
    Map<String, String> messages = lastWords.of(pod, situation.observed());
    Function<Map<String, Waiting>, Report> reporting =
        waiting ->
            new Report(
                situation, waiting, messages, context.address().toString(), runtime.idPrefix());
    report = reporting.apply(report().map(Report::waiting).orElse(Map.of()));
    if (situation.isEnding() || (first && pod.status().startTime() == null)) {
      crew.statuses().publish(report, false); // news that need not wait for the work
    }
    Pass pass = new Pass(situation, runtime);
    pass.run();
    if (pass.changed) {
      return Next.after(Duration.ZERO);
    }
    if (situation.isOver()) {
      clear();
    }
    report = reporting.apply(pass.waiting);
    crew.statuses().publish(report, situation.isOver());
    return pass.next;
  }

  /// Takes away a pod that the API no longer has, and returns whether nothing of it is left.
  boolean remove(RuntimeState.Up runtime) throws IOException {
    Observed observed = node.runtime().observe(uid);
    if (!observed.alive().isEmpty()) {
      // It was deleted by force, or we would have been waited for.
      Pod last =
          report()
              .map(each -> each.situation().pod())
              .orElseGet(() -> Pod.TYPE.named(observed.sandboxes().getFirst().pod()));
      Pod pod =
          last.editMetadata(
              metadata ->
                  metadata
                      .withUid(uid)
                      .withDeletionTimestamp(context.timers().instant())
                      .withDeletionGracePeriodSeconds(2L));
      new Pass(look(pod, observed), runtime).run();
      return false;
    }
    for (Sandbox sandbox : observed.sandboxes()) {
      if (!released.contains(sandbox.id())) {
        node.runtime().stopSandbox(sandbox.id());
      }
      node.runtime().removeSandbox(sandbox.id());
    }
    clear();
    node.logs().remove(uid);
    node.folders().remove(uid); // last, since it is how a later daemon learns of leftovers
    return true;
  }

  private void clear() throws IOException {
    crew.watches().release(uid);
    node.folders().removeVolumes(uid);
    node.groups().remove(uid);
  }

  private Situation look(Pod pod, Observed observed) {
    Instant now = context.timers().instant();
    Optional<Situation> before = report().map(Report::situation);
    boolean isNew =
        before.isEmpty()
            && pod.status().startTime() == null
            && observed.sandboxes().isEmpty()
            && !pod.isDeleting()
            && !Situation.isTerminal(pod.status().phase());
    Optional<Waiting> rejection =
        isNew ? crew.admission().judge(pod) : before.flatMap(Situation::rejection);
    rejection
        .filter(_ -> isNew)
        .ifPresent(why -> context.events().warning(pod.reference(), why.reason(), why.message()));
    String address =
        observed
            .readySandbox()
            .flatMap(sandbox -> sandbox.addresses().stream().findFirst())
            .orElse(context.address().toString());
    // Without an address of its own, a pod's probes would be answered by the machine.
    boolean reachable =
        pod.spec().hostNetwork()
            || observed
                .readySandbox()
                .filter(sandbox -> !sandbox.addresses().isEmpty())
                .isPresent();
    Map<String, Health> health =
        probes.follow(pod, reachable ? observed : Observed.NOTHING, address);
    stopper.follow(observed);
    Instant startTime = pod.status().startTimeOr(before.map(Situation::startTime).orElse(now));
    return new Situation(pod, observed, health, Set.copyOf(released), startTime, rejection, now);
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
      this.sources = Sources.of(pod, crew.watches());
    }

    void run() throws IOException {
      if (!situation.isEnding()) {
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
    }

    private void prepare() {
      Unsupported.warnings(pod, situation.observed()).stream()
          .filter(warned::add)
          .forEach(warning -> context.events().warning(pod.reference(), "NotSupported", warning));
      List<String> complaints = volumes.refresh(launcher.self(situation), sources);
      complaints.forEach(
          complaint -> context.events().warning(pod.reference(), "FailedMount", complaint));
      refused = !complaints.isEmpty();
      tokens.nextRenewal().filter(situation.now()::isBefore).ifPresent(this::lookAgain);
    }

    private void apply(Step step) throws IOException {
      switch (step) {
        case Step.RunSandbox sandbox -> runSandbox(sandbox);
        case Step.Start start -> start(start);
        case Step.BackOff backOff -> backOff(backOff);
        case Step.LookAgain(Instant at) -> lookAgain(at);
        case Step.Stop stop -> {
          probes.spare(stop.instance().id());
          stopper.stop(situation, stop);
        }
        case Step.StopSandbox(String id) -> {
          node.runtime().stopSandbox(id);
          changed |= released.add(id);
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
      String who = "%s_%s(%s)".formatted(pod.name(), pod.namespace(), uid);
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
    probes.close();
  }
}
