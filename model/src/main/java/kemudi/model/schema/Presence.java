package kemudi.model.schema;

/// How a field is written when it is unset or zero.
public enum Presence {
  /// Left out when unset; a zero that was set stays, as in `replicas: 0`.
  OPTIONAL,
  /// Left out when unset, zero or empty, which all mean the same.
  OMIT_EMPTY,
  /// Written as its zero when unset, as in `resources: {}`.
  ALWAYS,
  /// Written as `null` when unset, as in `lastProbeTime: null`. An empty list is unset.
  NULLABLE
}
