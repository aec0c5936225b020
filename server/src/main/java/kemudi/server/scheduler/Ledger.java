package kemudi.server.scheduler;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.workload.PodFacts;
import kemudi.server.scheduler.decide.Decision;
import kemudi.server.scheduler.decide.Placement;
import kemudi.server.scheduler.decide.Snapshot;
import kemudi.server.scheduler.decide.Storage;
import kemudi.server.scheduler.decide.Tenant;
import org.jspecify.annotations.Nullable;

/// All that the scheduler knows, under one lock: so no change can fall between a pod's failing to
/// fit and its being parked, and go unnoticed.
final class Ledger {
  /// A decision, and the pod that it is about.
  record Outcome(Pod pod, Decision decision) {}

  private final Occupancy occupancy = new Occupancy();
  private final Backlog backlog = new Backlog();
  private final Function<String, Map<String, String>> namespaceLabels;
  private final Function<String, List<PodDisruptionBudget>> budgets;
  private final Storage storage;

  Ledger(
      Function<String, Map<String, String>> namespaceLabels,
      Function<String, List<PodDisruptionBudget>> budgets,
      Storage storage) {
    this.storage = storage;
    this.namespaceLabels = namespaceLabels;
    this.budgets = budgets;
  }

  synchronized void nodeChanged(@Nullable Node before, @Nullable Node after) {
    if (after == null) {
      occupancy.remove(requireNonNull(before));
    }
    if (after == null || occupancy.put(after)) {
      backlog.wakeAll();
    }
  }

  synchronized void podChanged(@Nullable Pod before, @Nullable Pod after) {
    if (after == null || PodFacts.isFinished(after)) {
      forget(requireNonNullElse(after, before).uid());
    } else if (!after.spec().nodeName().isEmpty()) {
      bound(Tenant.of(after), after.spec().nodeName());
    } else if (after.isDeleting()) {
      forget(after.uid());
    } else if (before == null
        || !before.spec().equals(after.spec())
        || !before.labels().equals(after.labels())) {
      offer(after);
    }
  }

  synchronized void wakeAll() {
    backlog.wakeAll();
  }

  /// Takes back a decision whose binding could not be written.
  synchronized void unassume(String uid) {
    if (occupancy
        .find(uid)
        .filter(tenant -> tenant.pod().spec().nodeName().isEmpty())
        .isPresent()) {
      forget(uid);
    }
  }

  /// Offers a pod again. It is read under the lock, so that word of its deletion cannot come first.
  synchronized void retry(Supplier<Optional<Pod>> current) {
    current
        .get()
        .filter(pod -> pod.spec().nodeName().isEmpty() && PodFacts.isActive(pod))
        .ifPresent(this::offer);
  }

  synchronized boolean hasDue() {
    return backlog.hasDue();
  }

  /// Decides for the most important pod that is due, and counts it as placed if it fits.
  synchronized Optional<Outcome> decideNext() {
    return backlog.take().map(tenant -> new Outcome(tenant.pod(), decide(tenant)));
  }

  private Decision decide(Tenant tenant) {
    String nominated = backlog.nomination(tenant.uid());
    Decision decision =
        Placement.decide(
            tenant,
            nominated,
            new Snapshot(
                occupancy.roster(),
                Map.of(),
                backlog.nomineesByNode(),
                namespaceLabels,
                budgets,
                storage));
    String claimed =
        switch (decision) {
          case Decision.Bind(String node) -> {
            backlog.remove(tenant.uid());
            occupancy.place(tenant, node);
            backlog.wakeSociable();
            yield node;
          }
          case Decision.Provide provide -> {
            backlog.nominate(tenant.uid(), provide.node());
            yield provide.node();
          }
          case Decision.Wait wait -> {
            backlog.nominate(tenant.uid(), wait.nominatedNode());
            yield wait.nominatedNode();
          }
        };
    if (!nominated.isEmpty() && !nominated.equals(claimed)) {
      backlog.wakeAll(); // The room that was held for it is free again.
    }
    return decision;
  }

  private void offer(Pod pod) {
    PodSpec spec = pod.spec();
    boolean ours = spec.schedulerName().isEmpty() || spec.schedulerName().equals(Scheduler.NAME);
    if (ours && spec.schedulingGates().isEmpty() && occupancy.find(pod.uid()).isEmpty()) {
      backlog.add(Tenant.of(pod));
    }
  }

  private void bound(Tenant tenant, String node) {
    boolean heldRoom = backlog.remove(tenant.uid());
    Optional<Tenant> known = occupancy.find(tenant.uid());
    boolean same =
        occupancy.isOn(node, tenant.uid()) && known.filter(tenant::weighsTheSameAs).isPresent();
    occupancy.place(tenant, node);
    if (heldRoom || (known.isPresent() && !same)) {
      backlog.wakeAll();
    } else if (known.isEmpty()) {
      backlog.wakeSociable();
    }
  }

  private void forget(String uid) {
    boolean heldRoom = backlog.remove(uid);
    if (occupancy.vacate(uid) || heldRoom) {
      backlog.wakeAll();
    }
  }
}
