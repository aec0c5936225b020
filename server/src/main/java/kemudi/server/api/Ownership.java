package kemudi.server.api;

import kemudi.server.apply.FieldOwnership;
import kemudi.server.rules.KindRules;

/// Finds the keeper of `managedFields` for a door.
final class Ownership {
  private Ownership() {}

  static FieldOwnership of(KindRules<?> kind, Door<?, ?> door, String subresource) {
    return new FieldOwnership(
        kind.schema(), kind.type().apiVersion(), subresource, door::owns, kind.otherVersions());
  }
}
