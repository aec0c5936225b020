package kemudi.server.controllers.garbage;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.api.meta.Preconditions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.AnyResource;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Deletes objects whose owners are gone, and does the work behind the `orphan` and
/// `foregroundDeletion` finalizers. Its keys are uids.
public final class GarbageCollector implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(GarbageCollector.class);

  private static final Duration RECHECK = Duration.ofMinutes(1);

  private final Client client;
  private final ObjectGraph graph;
  private final WorkQueue<String> queue;
  private final EventRecorder events;

  /// Objects with an owner of a kind that is not served, to look at again when the kinds change.
  private final Set<String> undecided = ConcurrentHashMap.newKeySet();

  public GarbageCollector(ServerContext context, ObjectGraph graph) {
    this.client = context.client();
    this.graph = graph;
    queue = new WorkQueue<>("garbage-collector", context.timers());
    events = new EventRecorder(client, context.timers(), "garbage-collector-controller", "");
  }

  @Override
  public void start() {
    graph.onEvent(this::changed);
    graph.onKindsChange(() -> undecided.forEach(queue::add));
    queue.serve(
        16,
        uid -> {
          undecided.remove(uid);
          graph.find(uid).ifPresent(this::reconcile);
          return Next.DONE;
        });
  }

  private void changed(@Nullable AnyResource before, @Nullable AnyResource after) {
    boolean sameOwners = before != null && after != null && owners(before).equals(owners(after));
    if (before != null && !sameOwners) {
      owners(before)
          .forEach(
              owner ->
                  graph
                      .find(owner.uid())
                      .filter(Cascade::isWaiting)
                      .ifPresent(waiting -> queue.add(waiting.uid())));
    }
    if (after == null) {
      String uid = requireNonNull(before).uid();
      undecided.remove(uid);
      graph.dependents(uid).forEach(dependent -> queue.add(dependent.uid()));
      return;
    }
    if (Cascade.isWaiting(after) && (before == null || !Cascade.isWaiting(before))) {
      graph.dependents(after.uid()).forEach(dependent -> queue.add(dependent.uid()));
    }
    if (Cascade.isWaiting(after) || Cascade.isOrphaning(after) || !isPlainlyOwned(after)) {
      queue.add(after.uid());
    }
  }

  /// Whether the graph alone shows that an object stays, as it does for nearly all.
  private boolean isPlainlyOwned(AnyResource object) {
    return owners(object).stream()
        .allMatch(
            reference ->
                graph
                    .find(reference.uid())
                    .filter(
                        owner -> !Cascade.isWaiting(owner) && owner.name().equals(reference.name()))
                    .filter(
                        owner ->
                            owner.namespace().isEmpty()
                                || owner.namespace().equals(object.namespace()))
                    .isPresent());
  }

  private void reconcile(AnyResource known) {
    if (Cascade.isOrphaning(known)) {
      orphanDependents(known);
    } else if (Cascade.isWaiting(known)) {
      finishIfUnblocked(known);
    } else if (!known.isDeleting() && !isPlainlyOwned(known)) {
      live(known).filter(object -> !object.isDeleting()).ifPresent(this::collect);
    }
  }

  private void collect(AnyResource object) {
    switch (Cascade.judge(
        object, owner -> lookUp(object, owner), !graph.dependents(object.uid()).isEmpty())) {
      case Cascade.Keep() -> {}
      case Cascade.Disown(List<OwnerReference> remaining) ->
          client.update(object.editMetadata(metadata -> metadata.withOwnerReferences(remaining)));
      // The version makes sure that nobody has adopted or orphaned it since it was judged.
      case Cascade.Delete(String policy) ->
          client.delete(
              object,
              DeleteOptions.EMPTY
                  .withPropagationPolicy(policy)
                  .withPreconditions(
                      Preconditions.EMPTY.withResourceVersion(object.resourceVersion())));
    }
  }

  private Cascade.Owner lookUp(AnyResource dependent, OwnerReference reference) {
    if (graph.sawDeletionOf(reference.uid())) {
      return Cascade.Owner.GONE;
    }
    ResourceType<?> type = graph.typeOf(reference).orElse(null);
    if (type == null) {
      undecided.add(dependent.uid());
      return Cascade.Owner.UNKNOWN;
    }
    if (type.namespaced() && dependent.namespace().isEmpty()) {
      events.warning(
          dependent.reference(),
          "OwnerRefInvalidNamespace",
          "its owner "
              + reference.kind()
              + " "
              + reference.name()
              + " is namespaced, and cannot own an object that is not");
      return Cascade.Owner.UNKNOWN;
    }
    try {
      Resource<?> owner =
          client.get(
              type,
              new ObjectKey(type.namespaced() ? dependent.namespace() : "", reference.name()));
      if (!owner.uid().equals(reference.uid())) {
        return Cascade.Owner.GONE;
      }
      if (graph.find(owner.uid()).isEmpty()) {
        // If the graph never comes to know this owner, nothing will tell of its deletion.
        queue.addAfter(dependent.uid(), RECHECK);
      }
      return Cascade.isWaiting(owner) ? Cascade.Owner.WAITING : Cascade.Owner.PRESENT;
    } catch (ApiException e) {
      // A 404 that names no object is about the kind, which has just stopped being served.
      if (e.isNotFound() && !e.status().detailsOrEmpty().name().isEmpty()) {
        return Cascade.Owner.GONE;
      }
      throw e;
    }
  }

  /// A dependent that the graph has not heard of yet would be deleted against the user's word, so
  /// this rare step pays for asking the API about every kind.
  private void orphanDependents(AnyResource owner) {
    Batches.atOnce(
        dependents(owner, graph.types()),
        dependent ->
            edit(
                dependent,
                metadata ->
                    metadata.withOwnerReferences(
                        metadata.ownerReferences().stream()
                            .filter(reference -> !reference.uid().equals(owner.uid()))
                            .toList())));
    removeFinalizer(owner, Cascade.ORPHAN);
  }

  private void finishIfUnblocked(AnyResource owner) {
    if (dependents(owner, graph.unsyncedTypes()).stream()
        .allMatch(
            dependent ->
                !Cascade.blocks(dependent, owner) || waitsFor(dependent, owner, new HashSet<>()))) {
      removeFinalizer(owner, Cascade.FOREGROUND);
    }
  }

  /// Whether one foreground deletion waits for another. In a cycle of owners each would wait for
  /// ever.
  private boolean waitsFor(AnyResource waiter, AnyResource target, Set<String> visited) {
    return Cascade.isWaiting(waiter)
        && visited.add(waiter.uid())
        && graph.dependents(waiter.uid()).stream()
            .filter(dependent -> Cascade.blocks(dependent, waiter))
            .anyMatch(
                dependent ->
                    dependent.uid().equals(target.uid()) || waitsFor(dependent, target, visited));
  }

  /// The dependents that the graph knows, and those that fresh lists of some kinds show.
  private List<AnyResource> dependents(AnyResource owner, List<ResourceType<AnyResource>> toList) {
    Map<String, AnyResource> found = new HashMap<>();
    graph.dependents(owner.uid()).forEach(dependent -> found.put(dependent.uid(), dependent));
    for (ResourceType<AnyResource> type : toList) {
      if (ObjectGraph.isTracked(type) && (type.namespaced() || owner.namespace().isEmpty())) {
        try {
          client.list(type, Query.in(owner.namespace()).withMetadataOnly()).items().stream()
              .filter(
                  object ->
                      owners(object).stream()
                          .anyMatch(reference -> reference.uid().equals(owner.uid())))
              .forEach(dependent -> found.put(dependent.uid(), dependent));
        } catch (ApiException e) {
          // One kind with a broken conversion webhook must not hold up every deletion.
          LOG.warn(
              "cannot look for dependents of {} among {}: {}",
              owner.key(),
              type.groupResource(),
              e.getMessage());
        }
      }
    }
    return List.copyOf(found.values());
  }

  private void removeFinalizer(AnyResource object, String finalizer) {
    edit(
        object,
        metadata ->
            metadata.withFinalizers(
                metadata.finalizers().stream().filter(each -> !each.equals(finalizer)).toList()));
  }

  /// A conflict is tried again here, since a change to a dependent does not queue its owner.
  private void edit(AnyResource known, UnaryOperator<ObjectMeta> change) {
    for (int attempt = 1; ; attempt++) {
      try {
        live(known).ifPresent(object -> client.update(object.editMetadata(change)));
        return;
      } catch (ApiException e) {
        if (attempt == 5 || !(e.isConflict() || e.isNotFound())) {
          throw e;
        }
      }
    }
  }

  private Optional<AnyResource> live(AnyResource known) {
    return client
        .find(known.resourceType(), known.key())
        .filter(object -> object.uid().equals(known.uid()));
  }

  private static List<OwnerReference> owners(AnyResource object) {
    return object.metadata().ownerReferences();
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
