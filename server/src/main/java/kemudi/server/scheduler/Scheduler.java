package kemudi.server.scheduler;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;
import kemudi.server.scheduler.decide.Storage;

/// Binds each pod that asks for the default scheduler to a node, the most important first.
public final class Scheduler implements Component {
  static final String NAME = "default-scheduler";

  private static final Duration AFTER_FAILED_BINDING = Duration.ofSeconds(1);

  private final Informer<Pod> pods;
  private final Informer<Node> nodes;
  private final Informer<Namespace> namespaces;

  private final List<Informer<?>> storage;
  private final Ledger ledger;
  private final DecisionWriter writer;
  private final WorkQueue<String> rounds;
  private final WorkQueue<ObjectKey> retries;

  public Scheduler(ServerContext context) {
    pods = context.informers().of(Pod.TYPE);
    nodes = context.informers().of(Node.TYPE);
    namespaces = context.informers().of(Namespace.TYPE);

    Informer<PersistentVolumeClaim> claims = context.informers().of(PersistentVolumeClaim.TYPE);
    Informer<PersistentVolume> volumes = context.informers().of(PersistentVolume.TYPE);
    Informer<StorageClass> classes = context.informers().of(StorageClass.TYPE);
    storage = List.of(claims, volumes, classes);
    ledger =
        new Ledger(
            name ->
                namespaces.find(ObjectKey.cluster(name)).map(Namespace::labels).orElse(Map.of()),
            namespace -> budgets(context.client(), namespace),
            new Storage(
                claims::find, volumes::list, name -> classes.find(ObjectKey.cluster(name))));
    rounds = new WorkQueue<>("scheduler", context.timers());
    retries = new WorkQueue<>("scheduler's retries", context.timers());
    writer = new DecisionWriter(context.client(), context.timers(), this::bindingFailed);
  }

  @Override
  public void start() {
    nodes.onEvent(
        (before, after) -> {
          ledger.nodeChanged(before, after);
          kick();
        });
    pods.onEvent(
        (before, after) -> {
          ledger.podChanged(before, after);
          kick();
        });
    namespaces.onEvent(
        (before, after) -> {
          if (before != null && after != null && !before.labels().equals(after.labels())) {
            ledger.wakeAll();
            kick();
          }
        });
    for (Informer<?> informer : storage) {
      informer.onEvent(
          (_, _) -> {
            ledger.wakeAll();
            kick();
          });
      informer.awaitSynced();
    }
    List.of(pods, nodes, namespaces).forEach(Informer::awaitSynced);
    retries.serve(
        1,
        key -> {
          ledger.retry(() -> pods.find(key));
          kick();
          return Next.DONE;
        });
    rounds.serve(
        1,
        _ -> {
          try {
            ledger.decideNext().ifPresent(writer::submit);
          } finally {
            kick(); // A pod that cannot be decided stays parked, and holds up no other.
          }
          return Next.DONE;
        });
  }

  /// Only preemption reads budgets, too seldom to be worth a mirror. It honours them where it can.
  private static List<PodDisruptionBudget> budgets(Client client, String namespace) {
    try {
      return client.list(PodDisruptionBudget.TYPE, Query.in(namespace)).items();
    } catch (ApiException _) {
      return List.of();
    }
  }

  private void kick() {
    if (ledger.hasDue()) {
      rounds.add("the next pod");
    }
  }

  private void bindingFailed(Pod pod) {
    ledger.unassume(pod.uid());
    retries.addAfter(pod.key(), AFTER_FAILED_BINDING);
    kick();
  }

  @Override
  public void close() {
    rounds.close();
    retries.close();
    writer.close();
  }
}
