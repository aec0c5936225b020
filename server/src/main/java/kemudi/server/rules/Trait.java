package kemudi.server.rules;

/// A way in which a kind departs from the usual.
public enum Trait {
  /// Its objects count `metadata.generation`.
  GENERATION,
  /// A PUT of a missing object creates it.
  CREATED_BY_UPDATE,
  /// A PUT without a `resourceVersion` is refused, where usually it overwrites.
  VERSION_REQUIRED,
  /// A create keeps the status that it was given.
  STATUS_ON_CREATE,
  /// A DELETE answers with the object instead of a `Status`.
  RETURNS_DELETED,
  /// A DELETE that names no policy orphans the object's dependents.
  ORPHANS_BY_DEFAULT,
  /// Its finalizers must be Kubernetes' own or have a domain.
  QUALIFIED_FINALIZERS,
  /// It refuses strategic merge patches and protobuf, and its lists repeat each item's type.
  CUSTOM,
  /// It has no APIService, so that a user may make one, whose server then takes its place.
  STAND_IN,
  /// It answers, but OpenAPI leaves it out, and discovery shows it only to some clients.
  HIDDEN
}
