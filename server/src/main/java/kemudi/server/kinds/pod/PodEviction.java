package kemudi.server.kinds.pod;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodCondition;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.Preconditions;
import kemudi.model.api.meta.StatusCause;
import kemudi.model.api.policy.Eviction;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.api.policy.PodDisruptionBudgetStatus;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.selector.Selector;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.WriteContext;

/// The `eviction` subresource: deletes a pod if its PodDisruptionBudget can spare it.
final class PodEviction {
  private static final int MOST_UNCONFIRMED = 2000;
  private static final int ATTEMPTS = 20;

  private final Client client;

  PodEviction(Client client) {
    this.client = client;
  }

  Subresource<Pod> subresource() {
    return new Subresource.Action<Pod, Eviction>("eviction", Eviction.TYPE, this::evict);
  }

  private JsonObject evict(
      Subresource.Target<Pod> target, Eviction eviction, WriteContext context) {
    Pod pod = target.get();
    DeleteOptions options = eviction.deleteOptionsOrEmpty();
    checkPreconditions(pod, options.preconditionsOrEmpty());
    boolean dryRun = context.dryRun() || !options.dryRun().isEmpty();
    if (!pod.isDeleting()
        && !PodConditions.hasEnded(pod)
        && !pod.status().phase().equals("Pending")) {
      budgetOf(pod).ifPresent(budget -> charge(budget, pod, dryRun, context.now()));
    }
    if (!dryRun) {
      PodCondition evicted =
          PodCondition.EMPTY
              .withType("DisruptionTarget")
              .withStatus("True")
              .withReason("EvictionByEvictionAPI")
              .withMessage("Eviction API: evicting");
      target.modify(
          current ->
              current.uid().equals(pod.uid())
                  ? PodConditions.set(current, evicted, context.now())
                  : current);
      client.delete(
          Pod.TYPE, pod.key(), options.withPreconditions(Preconditions.EMPTY.withUid(pod.uid())));
    }
    return PodBinding.created();
  }

  private static void checkPreconditions(Pod pod, Preconditions wanted) {
    PodBinding.unmetPrecondition(pod, wanted.uidOr(""), wanted.resourceVersionOr(""))
        .ifPresent(
            why -> {
              throw ApiException.conflict(Pod.TYPE, pod.name(), why);
            });
  }

  private Optional<PodDisruptionBudget> budgetOf(Pod pod) {
    List<PodDisruptionBudget> budgets =
        client.list(PodDisruptionBudget.TYPE, Query.in(pod.namespace())).items().stream()
            .filter(budget -> Selector.of(budget.spec().selector()).matches(pod.labels()))
            .toList();
    if (budgets.size() > 1) {
      throw ApiException.of(
          500,
          "",
          "This pod has more than one PodDisruptionBudget, which the eviction subresource does not support.");
    }
    return budgets.stream().findFirst();
  }

  /// The budget's version makes concurrent evictions take turns, so that it is never overspent.
  private void charge(PodDisruptionBudget listed, Pod pod, boolean dryRun, Instant now) {
    PodDisruptionBudget budget = listed;
    for (int attempt = 1; !isFree(budget, pod); attempt++) {
      PodDisruptionBudget charged = charged(budget, pod, now);
      try {
        if (!dryRun) {
          client.updateStatus(charged);
        }
        return;
      } catch (ApiException e) {
        if (!e.isConflict() || attempt == ATTEMPTS) {
          throw e;
        }
        budget = client.get(PodDisruptionBudget.TYPE, budget.key());
      }
    }
  }

  /// A pod that is not ready adds nothing to a budget that is met without it.
  private static boolean isFree(PodDisruptionBudget budget, Pod pod) {
    PodDisruptionBudgetStatus status = budget.status();
    return !PodConditions.isTrue(pod, "Ready")
        && (budget.spec().unhealthyPodEvictionPolicyOr("").equals("AlwaysAllow")
            || (status.desiredHealthy() > 0 && status.currentHealthy() >= status.desiredHealthy()));
  }

  private static PodDisruptionBudget charged(PodDisruptionBudget budget, Pod pod, Instant now) {
    PodDisruptionBudgetStatus status = budget.status();
    if (status.observedGeneration() < budget.metadata().generation()) {
      throw refusal(
              "The disruption budget %s is still being processed by the server."
                  .formatted(budget.name()))
          .withDetails(details -> details.withRetryAfterSeconds(10));
    }
    if (status.disruptedPods().size() > MOST_UNCONFIRMED) {
      throw ApiException.forbidden(
          PodDisruptionBudget.TYPE,
          budget.name(),
          "DisruptedPods map too big - too many evictions not confirmed by PDB controller");
    }
    if (status.disruptionsAllowed() <= 0) {
      throw refusal(
          "The disruption budget %s needs %d healthy pods and has %d currently"
              .formatted(budget.name(), status.desiredHealthy(), status.currentHealthy()));
    }
    int left = status.disruptionsAllowed() - 1;
    return budget.withStatus(
        status
            .withDisruptionsAllowed(left)
            .putInDisruptedPods(pod.name(), now)
            .editEachOfConditions(
                each ->
                    left == 0 && each.type().equals("DisruptionAllowed")
                        ? each.withStatus("False")
                            .withReason("InsufficientPods")
                            .withLastTransitionTime(now)
                        : each));
  }

  private static ApiException refusal(String cause) {
    return ApiException.of(
            429,
            "TooManyRequests",
            "Cannot evict pod as it would violate the pod's disruption budget.")
        .withCause(StatusCause.EMPTY.withReason("DisruptionBudget").withMessage(cause));
  }
}
