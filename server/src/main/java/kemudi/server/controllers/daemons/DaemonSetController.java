package kemudi.server.controllers.daemons;

import java.util.List;
import java.util.function.Function;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.History;
import kemudi.server.controllers.ownership.Ownership;
import kemudi.server.controllers.ownership.PodWrites;
import kemudi.server.controllers.ownership.SeenWrites;

/// Runs DaemonSets.
public final class DaemonSetController implements Component {
  private final Timers timers;
  private final Informer<DaemonSet> sets;
  private final Informer<Pod> pods;
  private final Informer<Node> nodes;
  private final Ownership<DaemonSet, Pod> ownership;
  private final History<DaemonSet> history;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;
  private final SeenWrites writes;
  private final PodWrites podWrites;

  public DaemonSetController(ServerContext context) {
    timers = context.timers();
    sets = context.informers().of(DaemonSet.TYPE);
    pods = context.informers().of(Pod.TYPE);
    nodes = context.informers().of(Node.TYPE);
    Function<DaemonSet, Selector> selectorOf = set -> Selector.of(set.spec().selector());
    ownership = new Ownership<>(context, DaemonSet.TYPE, Pod.TYPE, selectorOf);
    history = new History<>(context, DaemonSet.TYPE, selectorOf, DaemonPods.HASH);
    queue = new WorkQueue<>("daemonset-controller", timers);
    events = new EventRecorder(context.client(), timers, "daemonset-controller", "");
    writes = new SeenWrites(context);
    podWrites = new PodWrites(writes, events);
  }

  @Override
  public void start() {
    ownership.feed(queue);
    history.feed(queue);
    nodes.onEvent(
        (before, after) -> {
          if (before == null
              || after == null
              || !before.labels().equals(after.labels())
              || !before.spec().equals(after.spec())) {
            sets.list().forEach(set -> queue.add(set.key()));
          }
        });
    List.of(sets, pods, nodes).forEach(Informer::awaitSynced);
    queue.serve(
        4,
        key ->
            sets.find(key).filter(set -> !set.isDeleting()).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(DaemonSet set) {
    String hash = hashOf(history.record(set, set.spec().template()));
    List<Pod> own = ownership.claim(set);
    DaemonPlanner.Plan plan = DaemonPlanner.plan(set, hash, nodes.list(), own, timers.instant());
    writes.updateStatus(set, set.withStatus(plan.status()));
    plan.delete().stream()
        .filter(pod -> pod.status().phase().equals("Failed"))
        .forEach(
            pod ->
                events.warning(
                    set.reference(),
                    "FailedDaemonPod",
                    "Found failed daemon pod %s on node %s, will try to kill it"
                        .formatted(pod.key(), pod.spec().nodeName())));
    podWrites.delete(set, plan.delete());
    podWrites.create(set, plan.create());
    history.prune(
        set,
        set.spec().revisionHistoryLimitOr(10),
        revision ->
            hashOf(revision).equals(hash)
                || own.stream().anyMatch(pod -> hashOf(pod).equals(hashOf(revision))));
    return plan.next();
  }

  private static String hashOf(Resource<?> object) {
    return object.labels().getOrDefault(DaemonPods.HASH, "");
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
