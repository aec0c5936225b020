package kemudi.node.pods;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Threads;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Allowances;
import kemudi.node.pods.images.ImageSweeper;
import kemudi.node.pods.images.Puller;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Reclaim;
import kemudi.node.pods.plan.Report;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.pressure.Meter;
import kemudi.node.pods.pressure.Warden;
import kemudi.node.pods.sources.Watches;
import kemudi.node.pods.statics.StaticPods;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.RuntimeFailure;
import kemudi.node.runtime.RuntimeState;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// All the pods of one node: gives each a worker and wakes it when anything about it changes.
public final class Pods implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(Pods.class);
  private static final Duration LOG_CHECK = Duration.ofSeconds(10);

  /// How long a start waits for the server before it goes by the pods that it last knew.
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  /// The runtime slows down for everyone when it is given many more pods at once.
  private static final int PASSES_AT_ONCE = 64;

  private enum Chore {
    ROTATE_LOGS,
    WEIGH_CLASSES
  }

  private final NodeContext context;
  private final Surroundings node;
  private final Informer<Pod> pods;
  private final Index<String, Pod> byUid;
  private final WorkQueue<String> queue;
  private final WorkQueue<Chore> chores;
  private final PodWorker.Crew crew;
  private final Map<String, PodWorker> workers = new ConcurrentHashMap<>();
  private final Threads threads = new Threads("pods");
  private final LastPods lastPods;
  private final StaticPods staticPods;
  private final Warden warden;
  private final Shutdown shutdown;
  private final CountDownLatch podsKnown = new CountDownLatch(1);
  private volatile long burstableShares;

  public Pods(NodeContext context, Surroundings node) {
    this(context, node, Footing.MACHINE);
  }

  public Pods(NodeContext context, Surroundings node, Footing footing) {
    this.context = context;
    this.node = node;
    this.pods = context.pods();
    this.lastPods = new LastPods(context);
    this.staticPods = new StaticPods(context, node.etc());
    this.byUid = pods.index("uid", pod -> List.of(pod.uid()));
    this.queue = new WorkQueue<>("pod worker", context.timers());
    this.chores = new WorkQueue<>("pod chores", context.timers());
    Puller puller = new Puller(node.runtime(), context.timers());
    this.warden =
        new Warden(
            context,
            new Meter(node.gauges(), node.runtime(), node.groups(), node.folders(), node.logs()),
            new Residents(),
            Optional.of(new ImageSweeper(node.runtime(), puller, context.timers()))
                .filter(_ -> node.ownsImages()));
    this.crew =
        new PodWorker.Crew(
            context,
            node,
            footing,
            new Admission(context, node.allocatable(), () -> warden.conditions().keySet()),
            new StatusWriter(context),
            new Watches(context.client(), queue::add),
            puller);
    this.shutdown = new Shutdown(crew, workers.values(), this::wakeAll);
  }

  @Override
  public void start() {
    try {
      node.folders().prepare();
      node.folders().podUids().forEach(queue::add);
    } catch (IOException e) {
      throw new Problem(
          "pod-folders",
          "Cannot prepare the folders of pods: " + e,
          "Check that " + context.layout().data() + " can be written.",
          e);
    }
    Informer<Service> services = context.informers().of(Service.TYPE);
    if (crew.footing() == Footing.MACHINE) {
      lastPods.start();
      staticPods.start();
    }
    pods.onEvent(this::changed);
    crew.statuses().start();
    warden.start();
    CountDownLatch synced = new CountDownLatch(1);
    threads.start(
        () -> {
          pods.awaitSynced();
          services.awaitSynced();
          synced.countDown();
          wakeAll();
        });
    threads.start(
        () -> {
          if (crew.footing() == Footing.API_ALONE) {
            synced.await();
          } else if (!synced.await(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
            LOG.info("the server has not answered, so the node runs the pods that it last knew");
            lastPods.recall();
          }
          queue.serve(PASSES_AT_ONCE, this::pass);
          podsKnown.countDown();
          chores.serve(1, chore -> chore == Chore.ROTATE_LOGS ? rotateLogs() : weighClasses());
          chores.addAfter(Chore.ROTATE_LOGS, LOG_CHECK);
        });
  }

  /// Has a pod looked at again.
  public void wake(String podUid) {
    queue.add(podUid);
  }

  /// Has every pod looked at again, as when the runtime has come back.
  public void wakeAll() {
    workers.keySet().forEach(queue::add);
  }

  /// Stops every pod with its hooks and grace period, and returns once they have stopped.
  public void shutDown() {
    try {
      podsKnown.await();
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
    shutdown.run();
  }

  /// What was last found of a pod that this node has.
  public Optional<Report> report(ObjectKey key) {
    return pods.find(key).map(pod -> workers.get(pod.uid())).flatMap(PodWorker::report);
  }

  /// How every pod was last seen.
  public List<Report> reports() {
    return workers.values().stream().flatMap(worker -> worker.report().stream()).toList();
  }

  /// What watches the node for shortages.
  public Warden warden() {
    return warden;
  }

  private final class Residents implements Warden.Residents {
    @Override
    public List<Situation> situations() {
      return reports().stream().map(Report::situation).toList();
    }

    @Override
    public void evict(String podUid, Reclaim.Eviction eviction) {
      order(podUid, worker -> worker.evict(eviction));
    }

    @Override
    public void shed(String podUid) {
      order(podUid, PodWorker::shed);
    }

    private void order(String podUid, Consumer<PodWorker> order) {
      Optional.ofNullable(workers.get(podUid)).ifPresent(order);
      wake(podUid);
    }
  }

  private void changed(@Nullable Pod before, @Nullable Pod after) {
    String uid = requireNonNull(after == null ? before : after).uid();
    if (before == null || after == null || concernsWorker(before, after)) {
      queue.add(uid);
    } else {
      crew.statuses().review(uid);
    }
  }

  /// Most changes are our own status coming back, which needs no new look at the runtime.
  private static boolean concernsWorker(Pod before, Pod after) {
    Function<Pod, List<Object>> essence =
        pod ->
            List.of(
                pod.spec(),
                pod.labels(),
                pod.annotations(),
                pod.metadata().deletionGracePeriodSecondsOr(-1),
                Situation.isTerminal(pod.status().phase()),
                pod.spec().readinessGates().isEmpty() ? List.of() : pod.status().conditions());
    return !essence.apply(before).equals(essence.apply(after));
  }

  private Next pass(String uid) {
    PodWorker worker =
        workers.computeIfAbsent(uid, _ -> new PodWorker(crew, uid, () -> queue.add(uid)));
    if (!(node.runtimeState().get() instanceof RuntimeState.Up runtime)) {
      return Next.DONE; // all are woken when it is back
    }
    boolean known = pods.isSynced() || worker.report().isPresent();
    Optional<Pod> pod = byUid.get(uid).stream().findFirst();
    if (pod.isEmpty() && !known) {
      return Next.DONE; // it only looks like an orphan, and is woken when the server has answered
    }
    try {
      if (pod.isPresent()) {
        if (shutdown.hasReached(pod.get())) {
          worker.shutDown();
        }
        return worker.reconcile(pod.get(), runtime);
      }
      if (worker.remove(runtime)) {
        workers.remove(uid);
        queue.cancelDelay(uid);
        worker.close();
        crew.statuses().forget(uid);
        crew.admission().forget(uid);
      }
      return Next.DONE;
    } catch (IOException | RuntimeFailure e) {
      String what = e instanceof IOException ? e.toString() : String.valueOf(e.getMessage());
      pod.ifPresent(each -> context.events().warning(each.reference(), "FailedSync", what));
      throw new Problem("pod-sync", what, "It will be tried again.", e);
    } finally {
      if (pod.map(each -> Demands.qosClass(each).equals("Burstable")).orElse(true)) {
        chores.addAfter(Chore.WEIGH_CLASSES, Duration.ofSeconds(1));
      }
    }
  }

  private Next rotateLogs() {
    for (Report report : reports()) {
      for (Instance run : report.situation().observed().alive()) {
        try {
          node.logs()
              .rotate(
                  report.situation().pod(),
                  run,
                  context.timers().instant(),
                  () -> node.runtime().reopenLog(run.id()));
        } catch (IOException | RuntimeFailure e) {
          LOG.warn(
              "cannot rotate the log of {} in {}: {}",
              run.name(),
              report.situation().pod().key(),
              e.toString());
        }
      }
    }
    return Next.after(LOG_CHECK);
  }

  private Next weighClasses() {
    List<Pod> running =
        workers.values().stream()
            .flatMap(worker -> worker.report().stream())
            .map(Report::situation)
            .filter(situation -> situation.observed().readySandbox().isPresent())
            .map(Situation::pod)
            .filter(pod -> Demands.qosClass(pod).equals("Burstable"))
            .toList();
    long shares =
        Allowances.shares(
            running.stream()
                .map(pod -> Demands.request(pod, "cpu"))
                .reduce(Quantity.ZERO, Quantity::plus));
    if (!running.isEmpty() && shares != burstableShares) {
      node.groups().weighBurstable(shares);
      burstableShares = shares;
    }
    return Next.DONE;
  }

  /// Stops looking after pods, and leaves them running.
  @Override
  public void close() {
    threads.close();
    warden.close();
    staticPods.close();
    chores.close();
    queue.close();
    workers.values().forEach(PodWorker::close);
    crew.statuses().close();
    crew.watches().close();
    lastPods.close();
  }
}
