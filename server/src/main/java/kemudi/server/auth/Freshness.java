package kemudi.server.auth;

import kemudi.model.control.Informer;

/// Lets a decision that is made from a mirror count every write that has been acknowledged.
@FunctionalInterface
public interface Freshness {
  /// Returns once a mirror of all objects of a kind shows the latest write to that kind. It costs
  /// next to nothing if it already does.
  void await(Informer<?> mirror);
}
