package kemudi.server.api;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.ListMeta;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.api.meta.Preconditions;
import kemudi.model.api.meta.Status;
import kemudi.model.api.meta.StatusDetails;
import kemudi.model.client.ApiException;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.api.Shelf.Live;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import org.jspecify.annotations.Nullable;

/// Deletes objects, or marks them as going while a grace period or finalizers hold them.
record Deletion<T extends Resource<T>>(Shelf<T> shelf, Write write) {
  private static final String ORPHAN = "orphan";
  private static final String FOREGROUND = "foregroundDeletion";

  /// A hundred years: any longer, and the deadline would not be a time that clients can read.
  private static final long LONGEST_GRACE = Duration.ofDays(36_500).toSeconds();

  /// How many objects of a collection are deleted at once, so that they share commits.
  private static final int AT_ONCE = 32;

  /// Whether an object's deletion has begun and nothing holds it any longer.
  static <T extends Resource<T>> boolean isDue(KindRules<T> kind, T object) {
    return object.isDeleting()
        && object.metadata().deletionGracePeriodSecondsOr(0) == 0
        && object.metadata().finalizers().isEmpty()
        && !kind.holdsDeletion(object);
  }

  Reply one(ObjectKey key) {
    return write.untilCommitted(() -> attempt(shelf.get(key)));
  }

  /// Deletes each object of a list, and returns the list.
  Reply all(Reply.Many listed) {
    listed.items().stream()
        .map(item -> shelf.type().view(item.tree()).key())
        .gather(java.util.stream.Gatherers.mapConcurrent(AT_ONCE, this::oneIfPresent))
        .forEach(_ -> {});
    return listed;
  }

  private boolean oneIfPresent(ObjectKey key) {
    return write.untilCommitted(
        () -> shelf.find(key).map(live -> attempt(live).map(_ -> true)).orElse(Optional.of(false)));
  }

  private Optional<Reply> attempt(Live<T> live) {
    T old = live.object();
    checkPreconditions(old);
    write.admit(
        null,
        write.admission(AdmissionRequest.Operation.DELETE, shelf.kind(), old.key(), old.json()));
    T marked = marked(old);
    if (!isDue(shelf.kind(), marked)) {
      int code = Boolean.FALSE.equals(options().orphanDependents()) ? 202 : 200;
      if (write.dryRun() || marked.equals(old)) {
        return Optional.of(Reply.One.of(code, marked.json()));
      }
      return shelf.put(marked, live).map(stored -> new Reply.One(code, stored.item()));
    }
    if (write.dryRun()) {
      return Optional.of(gone(live.item()));
    }
    // Whoever watches a graceful kind learns from the last event that its time had run out.
    boolean graceful = shelf.kind().gracePeriod(old, 0L).isPresent() && !marked.equals(old);
    return (graceful ? shelf.put(marked, live) : Optional.of(live))
        .flatMap(shelf::remove)
        .map(this::gone);
  }

  /// The object with the deadline and the finalizers that this request gives it.
  private T marked(T old) {
    T begun =
        old.isDeleting()
            ? old
            : Bodies.normalized(shelf.kind(), shelf.kind().beginDeletion(old, write));
    ObjectMeta metadata =
        begun.metadata().withFinalizers(finalizers(begun.metadata().finalizers()));
    Long requested = options().gracePeriodSeconds();
    if (requested != null) {
      requested = requested < 0 ? 1 : Math.min(requested, LONGEST_GRACE);
    }
    Instant deadline = metadata.deletionTimestamp();
    long granted = metadata.deletionGracePeriodSecondsOr(0);
    if (deadline == null) {
      long grace = Math.min(shelf.kind().gracePeriod(old, requested).orElse(0), LONGEST_GRACE);
      metadata =
          metadata
              .withDeletionTimestamp(write.now().plusSeconds(grace))
              .withDeletionGracePeriodSeconds(grace)
              .withGeneration(metadata.generation() == 0 ? 0 : metadata.generation() + 1);
    } else if (requested != null && requested < granted) { // a second request can only hurry it
      metadata =
          metadata
              .withDeletionTimestamp(deadline.minusSeconds(granted - requested))
              .withDeletionGracePeriodSeconds(requested);
    }
    return begun.withMetadata(metadata);
  }

  /// The policy is kept as a finalizer, which the garbage collector acts on and removes.
  private List<String> finalizers(List<String> present) {
    String policy = options().propagationPolicyOr("");
    if (options().orphanDependents() != null) {
      policy = options().orphanDependentsOr(false) ? "Orphan" : "Background";
    }
    if (policy.isEmpty()) {
      boolean chosen = present.contains(ORPHAN) || present.contains(FOREGROUND);
      if (chosen || !shelf.kind().traits().has(Trait.ORPHANS_BY_DEFAULT)) {
        return present;
      }
      policy = "Orphan";
    }
    String wanted =
        policy.equals("Orphan") ? ORPHAN : policy.equals("Foreground") ? FOREGROUND : "";
    List<String> finalizers = new ArrayList<>(present);
    finalizers.removeIf(
        name -> !name.equals(wanted) && (name.equals(ORPHAN) || name.equals(FOREGROUND)));
    if (!wanted.isEmpty() && !finalizers.contains(wanted)) {
      finalizers.add(wanted);
    }
    return finalizers;
  }

  private void checkPreconditions(T object) {
    Preconditions given = options().preconditionsOrEmpty();
    requireSame("UID", given.uid(), object.uid(), object, "deleted and then recreated");
    requireSame(
        "ResourceVersion", given.resourceVersion(), object.resourceVersion(), object, "modified");
  }

  private void requireSame(
      String what, @Nullable String wanted, String actual, T object, String guess) {
    if (wanted != null && !wanted.equals(actual)) {
      throw ApiException.conflict(
          shelf.type(),
          object.name(),
          "the %s in the precondition (%s) does not match the %s in record (%s). The object might have been %s"
              .formatted(what, wanted, what, actual, guess));
    }
  }

  private Reply gone(Item last) {
    if (shelf.kind().traits().has(Trait.RETURNS_DELETED)) {
      return new Reply.One(200, last);
    }
    T object = shelf.type().view(last.tree());
    StatusDetails details =
        StatusDetails.EMPTY
            .withName(object.name())
            .withGroup(shelf.type().group())
            .withKind(shelf.type().resource())
            .withUid(object.uid());
    return Reply.One.of(
        200,
        Status.EMPTY
            .withKind("Status")
            .withApiVersion("v1")
            .withMetadata(ListMeta.EMPTY)
            .withStatus("Success")
            .withDetails(details)
            .json());
  }

  private DeleteOptions options() {
    return write.options().deletion();
  }
}
