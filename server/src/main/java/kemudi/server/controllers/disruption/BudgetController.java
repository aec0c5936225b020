package kemudi.server.controllers.disruption;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.client.ApiException;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Verb;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.garbage.ServedKinds;
import kemudi.server.controllers.ownership.LabelIndex;
import kemudi.server.controllers.ownership.SeenWrites;
import kemudi.server.controllers.ownership.SelectorIndex;

/// Keeps the status of PodDisruptionBudgets.
public final class BudgetController implements Component {
  private static final Duration AFTER_FAILURE = Duration.ofSeconds(30);

  private final Client client;
  private final Timers timers;
  private final ServedKinds kinds;
  private final Informer<PodDisruptionBudget> budgets;
  private final Informer<Pod> pods;
  private final SelectorIndex<PodDisruptionBudget> bySelector;
  private final LabelIndex<Pod> byLabel;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;
  private final SeenWrites writes;

  public BudgetController(ServerContext context, ServedKinds kinds) {
    this.kinds = kinds;
    client = context.client();
    timers = context.timers();
    budgets = context.informers().of(PodDisruptionBudget.TYPE);
    pods = context.informers().of(Pod.TYPE);
    bySelector = new SelectorIndex<>(budgets, budget -> Selector.of(budget.spec().selector()));
    byLabel = new LabelIndex<>(pods);
    queue = new WorkQueue<>("disruption budgets", timers);
    events = new EventRecorder(client, timers, "controllermanager", "");
    writes = new SeenWrites(context);
  }

  @Override
  public void start() {
    budgets.onChange(budget -> queue.add(budget.key()));
    pods.onChange(pod -> bySelector.selecting(pod).forEach(budget -> queue.add(budget.key())));
    List.of(budgets, pods).forEach(Informer::awaitSynced);
    queue.serve(2, key -> budgets.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(PodDisruptionBudget budget) {
    Instant now = timers.instant();
    List<Pod> selected =
        byLabel.selectedBy(budget.namespace(), Selector.of(budget.spec().selector()));
    if (selected.isEmpty()) {
      events.normal(budget.reference(), "NoPods", "No matching pods found");
    }
    int expected;
    try {
      expected = BudgetStatus.needsScale(budget) ? scale(budget, selected) : selected.size();
    } catch (ApiException e) {
      events.warning(
          budget.reference(),
          "CalculateExpectedPodCountFailed",
          "Failed to calculate the number of expected pods: " + e.getMessage());
      writes.updateStatus(budget, BudgetStatus.failed(budget, e.getMessage(), now));
      return Next.after(AFTER_FAILURE);
    }
    return BudgetStatus.next(
        writes.updateStatus(budget, BudgetStatus.of(budget, selected, expected, now)), now);
  }

  /// How many pods their controllers want. All ReplicaSets of a Deployment count as that, once.
  private int scale(PodDisruptionBudget budget, List<Pod> selected) {
    if (selected.stream().anyMatch(pod -> pod.controller().isEmpty())) {
      events.warning(
          budget.reference(),
          "UnmanagedPods",
          "Some of its pods have no controller, so only a number in minAvailable can count them");
    }
    return selected.stream()
        .flatMap(pod -> pod.controller().stream())
        .distinct()
        .map(owner -> deploymentOr(owner, budget.namespace()))
        .distinct()
        .mapToInt(owner -> replicas(owner, budget.namespace()))
        .sum();
  }

  private OwnerReference deploymentOr(OwnerReference owner, String namespace) {
    return Optional.of(owner)
        .filter(each -> names(each, ReplicaSet.TYPE))
        .flatMap(each -> client.find(ReplicaSet.TYPE, new ObjectKey(namespace, each.name())))
        .flatMap(ReplicaSet::controller)
        .filter(parent -> names(parent, Deployment.TYPE))
        .orElse(owner);
  }

  private int replicas(OwnerReference owner, String namespace) {
    ResourceType<?> type =
        kinds.types().stream()
            .filter(each -> names(owner, each))
            .findFirst()
            .orElseThrow(
                () ->
                    ApiException.badRequest(
                        "the kind " + owner.kind() + " of a pod's controller is not served"));
    try {
      ObjectKey key = new ObjectKey(type.namespaced() ? namespace : "", owner.name());
      return (int)
          client
              .send(Call.of(Verb.GET, type, key).withSubresource("scale"))
              .object("spec")
              .integer("replicas");
    } catch (ApiException e) {
      throw e.isNotFound()
          ? ApiException.badRequest(
              "%s %s is gone, or does not implement the scale subresource"
                  .formatted(type.groupResource(), owner.name()))
          : e;
    }
  }

  private static boolean names(OwnerReference owner, ResourceType<?> type) {
    return owner.kind().equals(type.kind())
        && owner
            .apiVersion()
            .substring(0, Math.max(0, owner.apiVersion().indexOf('/')))
            .equals(type.group());
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
