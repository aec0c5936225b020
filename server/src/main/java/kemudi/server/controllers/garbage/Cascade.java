package kemudi.server.controllers.garbage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.object.Resource;

/// Decides what becomes of an object, given what has become of its owners.
final class Cascade {
  static final String ORPHAN = "orphan";
  static final String FOREGROUND = "foregroundDeletion";

  /// What is known of an owner.
  enum Owner {
    PRESENT,
    /// It is being deleted in the foreground, and waits for its dependents.
    WAITING,
    GONE,
    /// It cannot be looked up, so it may well exist.
    UNKNOWN
  }

  /// What to do with the dependent.
  sealed interface Verdict {}

  record Keep() implements Verdict {}

  /// Keep it, with only these owners.
  record Disown(List<OwnerReference> remaining) implements Verdict {}

  record Delete(String propagationPolicy) implements Verdict {}

  private Cascade() {}

  static boolean isWaiting(Resource<?> object) {
    return object.isDeleting() && object.metadata().finalizers().contains(FOREGROUND);
  }

  static boolean isOrphaning(Resource<?> object) {
    return object.isDeleting() && object.metadata().finalizers().contains(ORPHAN);
  }

  static boolean blocks(Resource<?> dependent, Resource<?> owner) {
    return dependent.metadata().ownerReferences().stream()
        .anyMatch(
            reference ->
                reference.uid().equals(owner.uid()) && reference.blockOwnerDeletionOr(false));
  }

  static Verdict judge(
      Resource<?> object, Function<OwnerReference, Owner> lookUp, boolean hasDependents) {
    List<OwnerReference> owners = object.metadata().ownerReferences();
    List<OwnerReference> remaining = new ArrayList<>();
    boolean awaited = false;
    for (OwnerReference owner : owners) {
      switch (lookUp.apply(owner)) {
        case PRESENT, UNKNOWN -> remaining.add(owner);
        case WAITING -> awaited = true;
        case GONE -> {}
      }
    }
    if (remaining.size() == owners.size()) {
      return new Keep();
    }
    if (!remaining.isEmpty()) {
      return new Disown(remaining);
    }
    List<String> finalizers = object.metadata().finalizers();
    if (awaited && hasDependents) {
      return new Delete("Foreground");
    }
    return new Delete(
        finalizers.contains(ORPHAN)
            ? "Orphan"
            : finalizers.contains(FOREGROUND) ? "Foreground" : "Background");
  }
}
