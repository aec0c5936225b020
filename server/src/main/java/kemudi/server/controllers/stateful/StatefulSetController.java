package kemudi.server.controllers.stateful;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import kemudi.server.controllers.ownership.History;
import kemudi.server.controllers.ownership.Ownership;
import kemudi.server.controllers.ownership.SeenWrites;

/// Runs StatefulSets.
public final class StatefulSetController implements Component {
  private final Timers timers;
  private final Informer<StatefulSet> sets;
  private final Informer<Pod> pods;
  private final Informer<PersistentVolumeClaim> claims;
  private final Ownership<StatefulSet, Pod> ownership;
  private final History<StatefulSet> history;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;
  private final SeenWrites writes;

  public StatefulSetController(ServerContext context) {
    timers = context.timers();
    sets = context.informers().of(StatefulSet.TYPE);
    pods = context.informers().of(Pod.TYPE);
    claims = context.informers().of(PersistentVolumeClaim.TYPE);
    Function<StatefulSet, Selector> selectorOf = set -> Selector.of(set.spec().selector());
    ownership = new Ownership<>(context, StatefulSet.TYPE, Pod.TYPE, selectorOf);
    history = new History<>(context, StatefulSet.TYPE, selectorOf, "controller.kubernetes.io/hash");
    queue = new WorkQueue<>("statefulset-controller", timers);
    events = new EventRecorder(context.client(), timers, "statefulset-controller", "");
    writes = new SeenWrites(context);
  }

  @Override
  public void start() {
    ownership.feed(queue);
    history.feed(queue);
    claims.onEvent(
        (before, after) -> {
          if (before != null
              && (after == null
                  || !after
                      .metadata()
                      .ownerReferences()
                      .equals(before.metadata().ownerReferences()))) {
            sets.list(before.namespace()).forEach(set -> queue.add(set.key()));
          }
        });
    List.of(sets, pods, claims).forEach(Informer::awaitSynced);
    queue.serve(
        4,
        key ->
            sets.find(key).filter(set -> !set.isDeleting()).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(StatefulSet set) {
    ControllerRevision update = history.record(set, set.spec().template());
    ControllerRevision current = history.find(set, set.status().currentRevision()).orElse(update);
    List<Pod> own = ownership.claim(set, pod -> Members.ordinal(set, pod) >= 0);
    StatefulPlanner.Plan plan = StatefulPlanner.plan(set, current, update, own, timers.instant());
    writes.updateStatus(set, set.withStatus(plan.status()));
    // Before any pod goes, its claims must have the owners that decide whether they go with it.
    own.forEach(pod -> maintain(set, pod));
    Batches.atOnce(plan.delete(), pod -> attempt(set, "Delete", pod, () -> writes.delete(pod)));
    Batches.slowStart(plan.create(), pod -> create(set, pod));
    Set<String> inUse =
        Stream.concat(Stream.of(current.name(), update.name()), own.stream().map(Members::revision))
            .collect(Collectors.toSet());
    history.prune(
        set, set.spec().revisionHistoryLimitOr(10), revision -> inUse.contains(revision.name()));
    return plan.next();
  }

  private void maintain(StatefulSet set, Pod pod) {
    for (PersistentVolumeClaim wanted : Members.claims(set, pod)) {
      Optional<PersistentVolumeClaim> present = claims.find(wanted.key());
      if (present.isPresent()) {
        writes.update(present.get(), Members.retained(set, pod, present.get()));
      } else if (PodFacts.isActive(pod) && pod.spec().nodeName().isEmpty()) {
        createClaim(set, pod, wanted);
      }
    }
    if (PodFacts.isActive(pod)) {
      writes.update(pod, Members.labelled(set, pod));
    }
  }

  private void create(StatefulSet set, Pod pod) {
    List<PersistentVolumeClaim> wanted = Members.claims(set, pod);
    for (PersistentVolumeClaim claim : wanted) {
      if (claims.find(claim.key()).filter(present -> Members.isLeaving(present, pod)).isPresent()) {
        events.warning(
            set.reference(),
            "FailedCreate",
            "create Pod %s in StatefulSet %s failed error: pvc %s is being deleted"
                .formatted(pod.name(), set.name(), claim.name()));
        return;
      }
    }
    wanted.stream()
        .filter(claim -> claims.find(claim.key()).isEmpty())
        .forEach(claim -> createClaim(set, pod, claim));
    attempt(set, "Create", pod, () -> writes.create(pod));
  }

  private void createClaim(StatefulSet set, Pod pod, PersistentVolumeClaim claim) {
    attempt(set, "Create", claim, () -> writes.create(Members.retained(set, pod, claim)));
  }

  private void attempt(StatefulSet set, String verb, Resource<?> object, Runnable write) {
    String what =
        "%s %s %s in StatefulSet %s"
            .formatted(
                verb.toLowerCase(Locale.ROOT),
                object instanceof Pod ? "Pod" : "Claim",
                object.name(),
                set.name());
    try {
      write.run();
      events.normal(set.reference(), "Successful" + verb, what + " successful");
    } catch (ApiException e) {
      if (!e.hasCause("NamespaceTerminating")) {
        events.warning(set.reference(), "Failed" + verb, what + " failed error: " + e.getMessage());
        throw e;
      }
    }
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
