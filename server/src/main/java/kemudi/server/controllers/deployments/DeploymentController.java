package kemudi.server.controllers.deployments;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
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
import kemudi.model.selector.Selector;
import kemudi.model.workload.PodFacts;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Ownership;

/// Carries out what [RolloutPlanner] decides, and reports it.
public final class DeploymentController implements Component {
  private final Client client;
  private final Timers timers;
  private final Informer<Deployment> deployments;
  private final Informer<ReplicaSet> sets;
  private final Informer<Pod> pods;
  private final Index<String, Pod> podsBySet;
  private final Ownership<Deployment, ReplicaSet> ownership;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;

  public DeploymentController(ServerContext context) {
    client = context.client();
    timers = context.timers();
    deployments = context.informers().of(Deployment.TYPE);
    sets = context.informers().of(ReplicaSet.TYPE);
    pods = context.informers().of(Pod.TYPE);
    podsBySet = pods.byControllerUid();
    ownership =
        new Ownership<>(
            context,
            Deployment.TYPE,
            ReplicaSet.TYPE,
            deployment -> Selector.of(deployment.spec().selector()));
    queue = new WorkQueue<>("deployment-controller", timers);
    events = new EventRecorder(client, timers, "deployment-controller", "");
  }

  @Override
  public void start() {
    ownership.feed(queue);
    // Recreate waits for the last old pod to end, which its ReplicaSet has long stopped counting.
    pods.onEvent(
        (before, after) -> {
          if (before != null
              && (after == null || PodFacts.isFinished(after) || after.controller().isEmpty())) {
            before
                .controllerKey(ReplicaSet.TYPE)
                .flatMap(sets::find)
                .filter(set -> Rollout.size(set) == 0)
                .flatMap(set -> set.controllerKey(Deployment.TYPE))
                .ifPresent(queue::add);
          }
        });
    List.of(deployments, sets, pods).forEach(Informer::awaitSynced);
    queue.serve(8, key -> deployments.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(Deployment deployment) {
    Rollout rollout = Rollout.of(deployment, ownership.claim(deployment));
    for (RolloutPlanner.Step step : RolloutPlanner.plan(rollout, this::hasLivePods)) {
      switch (step) {
        case RolloutPlanner.Create(ReplicaSet set) -> {
          return create(deployment, set);
        }
        case RolloutPlanner.Update(ReplicaSet before, ReplicaSet after) -> {
          sets.awaitSeen(client.update(after));
          announce(deployment, after, Rollout.size(before));
        }
        case RolloutPlanner.Prune(ReplicaSet set) -> {
          client.delete(set);
          sets.awaitDeleting(set);
        }
      }
    }
    return report(deployment, status(deployment).deployment());
  }

  private Next create(Deployment deployment, ReplicaSet set) {
    try {
      sets.awaitSeen(client.create(set));
    } catch (ApiException e) {
      if (e.isAlreadyExists()) {
        return nameTaken(deployment, client.get(ReplicaSet.TYPE, set.key()));
      }
      if (e.hasCause("NamespaceTerminating")) {
        return Next.DONE;
      }
      String message = "Failed to create new replica set \"" + set.name() + "\": " + e.getMessage();
      events.warning(deployment.reference(), "ReplicaSetCreateError", message);
      report(deployment, status(deployment).couldNotCreate(message).deployment());
      throw e;
    }
    announce(deployment, set, 0);
    return report(deployment, status(deployment).created(set).deployment());
  }

  /// Counts a collision, which changes the hash, unless the holder of the name is the very
  /// ReplicaSet that is wanted and the informer has yet to show it.
  private Next nameTaken(Deployment deployment, ReplicaSet holder) {
    boolean adoptable = holder.controller().isEmpty() && !holder.isDeleting();
    if (Revisions.hasTemplate(holder, deployment)
        && Selector.of(deployment.spec().selector()).matches(holder.labels())
        && (adoptable || holder.isControlledBy(deployment))) {
      return Next.DONE;
    }
    return report(
        deployment,
        deployment.editStatus(status -> status.withCollisionCount(status.collisionCountOr(0) + 1)));
  }

  private RolloutStatus status(Deployment deployment) {
    return new RolloutStatus(
        Rollout.of(deployment, ownership.controlledBy(deployment)), timers.instant());
  }

  private Next report(Deployment before, Deployment after) {
    if (!after.equals(before)) {
      deployments.awaitSeen(client.updateStatus(after));
    }
    Instant now = timers.instant();
    return new Next(
        RolloutStatus.deadline(after).filter(now::isBefore).map(due -> Duration.between(now, due)));
  }

  private void announce(Deployment deployment, ReplicaSet set, int from) {
    int to = Rollout.size(set);
    if (to != from) {
      events.normal(
          deployment.reference(),
          "ScalingReplicaSet",
          "Scaled "
              + (to > from ? "up" : "down")
              + " replica set "
              + set.name()
              + " from "
              + from
              + " to "
              + to);
    }
  }

  private boolean hasLivePods(ReplicaSet set) {
    return !podsBySet.get(set.uid()).stream().allMatch(PodFacts::isFinished);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
