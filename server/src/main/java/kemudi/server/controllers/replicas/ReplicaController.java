package kemudi.server.controllers.replicas;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.meta.Condition;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import kemudi.server.controllers.ownership.Ownership;

/// Keeps the wanted number of pods for each ReplicaSet, or for each ReplicationController.
public final class ReplicaController<T extends Resource<T>> implements Component {
  /// More than this wait for the next pass, which first looks at the spec again.
  private static final int MOST_PER_PASS = 500;

  private final Client client;
  private final Timers timers;
  private final Informer<T> owners;
  private final Informer<Pod> pods;
  private final Index<String, T> siblings;
  private final Ownership<T, Pod> ownership;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  public static ReplicaController<ReplicaSet> ofReplicaSets(ServerContext context) {
    return new ReplicaController<>(
        context,
        ReplicaSet.TYPE,
        "replicaset-controller",
        set -> Selector.of(set.spec().selector()));
  }

  public static ReplicaController<ReplicationController> ofReplicationControllers(
      ServerContext context) {
    return new ReplicaController<>(
        context,
        ReplicationController.TYPE,
        "replication-controller",
        controller -> Selector.of(controller.spec().selector()));
  }

  private ReplicaController(
      ServerContext context, ResourceType<T> type, String name, Function<T, Selector> selectorOf) {
    client = context.client();
    timers = context.timers();
    owners = context.informers().of(type);
    pods = context.informers().of(Pod.TYPE);
    siblings = owners.byControllerUid();
    ownership = new Ownership<>(context, type, Pod.TYPE, selectorOf);
    queue = new WorkQueue<>(name, timers);
    events = new EventRecorder(client, timers, name, "");
  }

  @Override
  public void start() {
    ownership.feed(queue);
    owners.awaitSynced();
    pods.awaitSynced();
    queue.serve(8, key -> owners.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(T owner) {
    List<Pod> active = active(ownership.claim(owner));
    int missing = owner.isDeleting() ? 0 : Replicas.wanted(owner) - active.size();
    if (missing > 0 && awaitsImage(owner)) {
      return report(
          owner,
          Optional.of(
              Replicas.failure(
                  "FailedCreate",
                  "A container has no image yet; it waits for a build or a push.")));
    }
    try {
      if (missing > 0) {
        Batches.slowStart(
            Collections.nCopies(Math.min(missing, MOST_PER_PASS), Replicas.newPod(owner)),
            pod -> create(owner, pod));
      } else if (missing < 0) {
        List<Pod> surplus = DeletionOrder.sort(active, related(owner), timers.instant());
        Batches.atOnce(
            surplus.subList(0, Math.min(-missing, MOST_PER_PASS)), pod -> delete(owner, pod));
      }
    } catch (ApiException e) {
      if (e.hasCause("NamespaceTerminating")) {
        return Next.DONE;
      }
      report(
          owner,
          Optional.of(
              Replicas.failure(missing > 0 ? "FailedCreate" : "FailedDelete", e.getMessage())));
      throw e;
    }
    return report(owner, Optional.empty());
  }

  /// `oc new-app` leaves the image blank for a trigger to fill in, and no pod can have that.
  private boolean awaitsImage(T owner) {
    return Replicas.newPod(owner).spec().containers().stream()
        .anyMatch(each -> each.image().isBlank());
  }

  private void create(T owner, Pod pod) {
    try {
      Pod created = client.create(pod);
      events.normal(owner.reference(), "SuccessfulCreate", "Created pod: " + created.name());
      pods.awaitSeen(created);
    } catch (ApiException e) {
      if (!e.hasCause("NamespaceTerminating")) {
        events.warning(owner.reference(), "FailedCreate", "Error creating: " + e.getMessage());
      }
      throw e;
    }
  }

  private void delete(T owner, Pod pod) {
    try {
      if (client.delete(pod)) {
        events.normal(owner.reference(), "SuccessfulDelete", "Deleted pod: " + pod.name());
      }
      pods.awaitDeleting(pod);
    } catch (ApiException e) {
      events.warning(owner.reference(), "FailedDelete", "Error deleting: " + e.getMessage());
      throw e;
    }
  }

  private Next report(T owner, Optional<Condition> failure) {
    Instant now = timers.instant();
    List<Pod> active = active(ownership.controlledBy(owner));
    T reported = Replicas.withStatus(owner, active, failure, now);
    if (!reported.equals(owner)) {
      owners.awaitSeen(client.updateStatus(reported));
    }
    return Replicas.readiness(owner, now).next(active);
  }

  /// The pods of the whole application: during a rollout, those of the other revisions too.
  private List<Pod> related(T owner) {
    return owner
        .controller()
        .map(parent -> siblings.get(parent.uid()))
        .orElse(List.of(owner))
        .stream()
        .flatMap(sibling -> active(ownership.controlledBy(sibling)).stream())
        .toList();
  }

  private static List<Pod> active(List<Pod> pods) {
    return pods.stream().filter(PodFacts::isActive).toList();
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
