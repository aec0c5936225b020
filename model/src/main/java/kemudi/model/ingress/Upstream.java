package kemudi.model.ingress;

import java.util.List;
import java.util.Optional;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.IntOrString;

/// The Services that share some requests of one Ingress or Route.
public record Upstream(Source source, List<Target> targets, Handling handling) {
  /// One Service, and its share.
  ///
  /// @param port for an Ingress a port of the Service, for a Route one of its pods; none for the
  ///   first
  public record Target(ObjectKey service, Optional<IntOrString> port, int weight) {}
}
