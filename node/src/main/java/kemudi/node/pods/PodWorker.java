package kemudi.node.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.images.Puller;
import kemudi.node.pods.plan.Health;
import kemudi.node.pods.plan.Reclaim;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.pods.probes.PodProbes;
import kemudi.node.pods.sources.Watches;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.RuntimeState;
import kemudi.node.runtime.Sandbox;
import org.jspecify.annotations.Nullable;

/// Looks after one pod. Its passes never overlap, and each one observes afresh, so a pass that
/// fails half way, or a daemon that dies in one, costs nothing but time.
final class PodWorker implements AutoCloseable {

  /// What all workers share.
  record Crew(
      NodeContext context,
      Surroundings node,
      Footing footing,
      Admission admission,
      StatusWriter statuses,
      Watches watches,
      Puller puller) {}

  private final Crew crew;
  private final NodeContext context;
  private final Surroundings node;
  private final String uid;
  private final PodProbes probes;
  private final LastWords lastWords;
  private final StepRunner runner;
  private final Resizer resizer;
  private final AtomicReference<Reclaim> reclaim = new AtomicReference<>(Reclaim.NOTHING);
  private volatile @Nullable Report report;

  PodWorker(Crew crew, String uid, Runnable wake) {
    this.crew = crew;
    this.context = crew.context();
    this.node = crew.node();
    this.uid = uid;
    this.probes = new PodProbes(node.checks(), context.events(), context.timers(), wake);
    this.lastWords = new LastWords(node.folders().onDisk(uid), node.logs());
    this.resizer = new Resizer(crew, uid);
    this.runner = new StepRunner(crew, uid, probes, lastWords, resizer, wake);
  }

  /// What the latest pass found.
  Optional<Report> report() {
    return Optional.ofNullable(report);
  }

  /// Has the next pass end the pod for good.
  void evict(Reclaim.Eviction eviction) {
    reclaim.updateAndGet(old -> old.evicting(eviction));
  }

  /// Has the next pass remove what is left of a pod that has ended.
  void shed() {
    reclaim.updateAndGet(Reclaim::shedding);
  }

  /// Has the next pass stop the pod, and no later one start it.
  void shutDown() {
    reclaim.updateAndGet(Reclaim::shuttingDown);
  }

  /// Brings a pod one plan closer to its spec, and says when to come back.
  Next reconcile(Pod pod, RuntimeState.Up runtime) throws IOException {
    boolean first = report == null;
    Files.createDirectories(node.folders().onDisk(uid));
    Observed observed = node.runtime().observe(uid);
    Situation situation = look(resizer.grant(pod, observed), observed);
    if (situation.rejection().isEmpty()) {
      crew.admission().hold(situation.pod());
    }
    Map<String, String> messages = lastWords.of(pod, situation.observed());
    Function<Map<String, Waiting>, Report> reporting =
        waiting ->
            new Report(
                situation.with(resizer.sizes()),
                waiting,
                messages,
                context.address().toString(),
                runtime.idPrefix());
    report = reporting.apply(report().map(Report::waiting).orElse(Map.of()));
    if (situation.isStopping() || situation.isResizing() || situation.hasUntoldExit()) {
      crew.statuses().publish(report, false); // news that need not wait for the work
    } else if (first && pod.status().startTime() == null) {
      crew.statuses().publishUnlessOvertaken(report);
    }
    StepRunner.Result result = runner.run(situation, runtime);
    if (result.changed()) {
      return Next.after(Duration.ZERO);
    }
    if (situation.isOver()) {
      clear();
    }
    report = reporting.apply(result.waiting());
    crew.statuses().publish(report, situation.isOver());
    return result.next();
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
      runner.run(look(pod, observed), runtime);
      return false;
    }
    for (Sandbox sandbox : observed.sandboxes()) {
      if (!runner.released().contains(sandbox.id())) {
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
    runner.abandon();
    node.gates().release(uid);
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
    Instant startTime = pod.status().startTimeOr(before.map(Situation::startTime).orElse(now));
    return new Situation(
        pod,
        observed,
        health,
        runner.released(),
        startTime,
        rejection,
        reclaim.get(),
        resizer.sizes(),
        now);
  }

  @Override
  public void close() {
    runner.close();
    probes.close();
  }
}
