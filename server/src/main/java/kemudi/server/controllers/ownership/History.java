package kemudi.server.controllers.ownership;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import kemudi.model.api.apps.ControllerRevision;
import kemudi.model.api.core.PodTemplateSpec;
import kemudi.model.control.Informer;
import kemudi.model.control.WorkQueue;
import kemudi.model.json.JsonObject;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.selector.Selector;
import kemudi.server.context.ServerContext;

/// The ControllerRevisions of DaemonSets or of StatefulSets. Each holds a template, as the patch
/// that `kubectl rollout undo` sends.
public final class History<O extends Resource<O>> {
  private static final String DIRECTIVE = "$patch";

  private final SeenWrites writes;
  private final Informer<ControllerRevision> revisions;
  private final Ownership<O, ControllerRevision> ownership;
  private final String hashLabel;

  public History(
      ServerContext context,
      ResourceType<O> type,
      Function<O, Selector> selectorOf,
      String hashLabel) {
    this.writes = new SeenWrites(context);
    this.revisions = context.informers().of(ControllerRevision.TYPE);
    this.ownership = new Ownership<>(context, type, ControllerRevision.TYPE, selectorOf);
    this.hashLabel = hashLabel;
  }

  /// Queues an owner when it or one of its revisions changes. Returns once all are known.
  public void feed(WorkQueue<ObjectKey> queue) {
    ownership.feed(queue);
    revisions.awaitSynced();
  }

  /// Makes a template the owner's latest revision. One that it has had before is renumbered.
  public ControllerRevision record(O owner, PodTemplateSpec template) {
    List<ControllerRevision> known = oldestFirst(ownership.claim(owner));
    long latest = known.isEmpty() ? 0 : known.getLast().revision();
    for (ControllerRevision revision : known.reversed()) {
      if (template(revision).equals(template)) {
        return revision.revision() == latest
            ? revision
            : writes.update(revision, revision.withRevision(latest + 1));
      }
    }
    for (int collisions = 0; ; collisions++) {
      String hash = Templates.hash(template, collisions);
      ObjectKey key =
          new ObjectKey(
              owner.namespace(),
              owner.name().substring(0, Math.min(owner.name().length(), 223)) + "-" + hash);
      if (revisions.find(key).isEmpty()) {
        return writes.create(
            ControllerRevision.TYPE
                .named(key)
                .editMetadata(
                    metadata ->
                        metadata
                            .withLabels(template.metadata().labels())
                            .putInLabels(hashLabel, hash)
                            .withAnnotations(owner.annotations())
                            .addToOwnerReferences(owner.asController()))
                .withData(
                    JsonObject.of(
                        "spec",
                        JsonObject.of("template", template.json().with(DIRECTIVE, "replace"))))
                .withRevision(latest + 1));
      }
    }
  }

  public Optional<ControllerRevision> find(O owner, String name) {
    return revisions
        .find(new ObjectKey(owner.namespace(), name))
        .filter(revision -> revision.isControlledBy(owner));
  }

  /// Deletes the oldest of the revisions that nothing uses, down to a limit.
  public void prune(O owner, int limit, Predicate<ControllerRevision> inUse) {
    List<ControllerRevision> unused =
        oldestFirst(ownership.controlledBy(owner)).stream().filter(inUse.negate()).toList();
    unused.subList(0, Math.max(0, unused.size() - Math.max(0, limit))).forEach(writes::delete);
  }

  public static PodTemplateSpec template(ControllerRevision revision) {
    return new PodTemplateSpec(
        revision.json().object("data").object("spec").object("template").without(DIRECTIVE));
  }

  private static List<ControllerRevision> oldestFirst(List<ControllerRevision> some) {
    return some.stream()
        .sorted(
            Comparator.comparingLong(ControllerRevision::revision)
                .thenComparing(ControllerRevision::name))
        .toList();
  }
}
