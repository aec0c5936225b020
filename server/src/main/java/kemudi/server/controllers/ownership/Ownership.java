package kemudi.server.controllers.ownership;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.WorkQueue;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.context.ServerContext;

/// Ties controllers of kind `O` to their dependents of kind `D`. An owner adopts what its selector
/// matches and nobody controls, and releases what no longer matches.
public final class Ownership<O extends Resource<O>, D extends Resource<D>> {
  private final Client client;
  private final ResourceType<O> ownerType;
  private final Function<O, Selector> selectorOf;
  private final Informer<O> owners;
  private final Informer<D> dependents;
  private final SelectorIndex<O> bySelector;
  private final LabelIndex<D> byLabel;
  private final Index<String, D> byController;

  public Ownership(
      ServerContext context,
      ResourceType<O> ownerType,
      ResourceType<D> dependentType,
      Function<O, Selector> selectorOf) {
    this.client = context.client();
    this.ownerType = ownerType;
    this.selectorOf = selectorOf;
    owners = context.informers().of(ownerType);
    dependents = context.informers().of(dependentType);
    bySelector = new SelectorIndex<>(owners, selectorOf);
    byLabel = new LabelIndex<>(dependents);
    byController = dependents.byControllerUid();
  }

  /// Queues an owner whenever it, one of its dependents or something that it could adopt changes.
  public void feed(WorkQueue<ObjectKey> queue) {
    owners.onEvent(
        (_, owner) -> {
          if (owner != null) {
            queue.add(owner.key());
          }
        });
    dependents.onChange(
        dependent -> {
          if (dependent.controller().isPresent()) {
            dependent.controllerKey(ownerType).ifPresent(queue::add);
          } else {
            bySelector.selecting(dependent).forEach(owner -> queue.add(owner.key()));
          }
        });
  }

  /// What an owner controls now. An owner reference does not reach across namespaces.
  public List<D> controlledBy(O owner) {
    return byController.get(owner.uid()).stream()
        .filter(dependent -> dependent.namespace().equals(owner.namespace()))
        .toList();
  }

  /// Adopts and releases, and returns what the owner then controls.
  public List<D> claim(O owner) {
    return claim(owner, _ -> true);
  }

  /// Like [#claim(Resource)], for an owner that asks more of a dependent than its labels.
  public List<D> claim(O owner, Predicate<D> belongs) {
    if (owner.isDeleting()) {
      return controlledBy(owner);
    }
    Selector selector = selectorOf.apply(owner);
    List<D> controlled = new ArrayList<>();
    for (D dependent : controlledBy(owner)) {
      if (selector.matches(dependent.labels()) && belongs.test(dependent)) {
        controlled.add(dependent);
      } else {
        write(without(dependent, owner));
      }
    }
    for (D orphan : byLabel.selectedBy(owner.namespace(), selector)) {
      if (orphan.controller().isEmpty() && !orphan.isDeleting() && belongs.test(orphan)) {
        requireAlive(owner);
        controlled.add(
            write(
                without(orphan, owner)
                    .editMetadata(
                        metadata -> metadata.addToOwnerReferences(owner.asController()))));
      }
    }
    return controlled;
  }

  /// The orphan may be one that the owner's own deletion has just set free, before the owner's
  /// informer has heard of that. Taking it back would get it collected.
  private void requireAlive(O owner) {
    if (client
        .find(ownerType, owner.key())
        .filter(live -> live.uid().equals(owner.uid()) && !live.isDeleting())
        .isEmpty()) {
      throw ApiException.conflict(
          ownerType, owner.name(), "it is being deleted, and adopts nothing");
    }
  }

  private D without(D dependent, O owner) {
    return dependent.editMetadata(
        metadata ->
            metadata.withOwnerReferences(
                metadata.ownerReferences().stream()
                    .filter(reference -> !reference.uid().equals(owner.uid()))
                    .toList()));
  }

  private D write(D dependent) {
    D written = client.update(dependent);
    dependents.awaitSeen(written);
    return written;
  }
}
