package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Service;
import kemudi.model.object.ObjectKey;

/// The way from a caller through one Service to its pods.
final class ServiceWalk {
  static final ObjectKey CLUSTER_DNS = new ObjectKey("kube-system", "kube-dns");

  private ServiceWalk() {}

  static Trail of(Sight sight, ObjectKey key, Optional<Caller> from) {
    return sight
        .find(Service.TYPE, key)
        .map(
            service ->
                of(
                    new Request(
                        sight,
                        service,
                        service.spec().ports(),
                        from,
                        new Request.Approach.AnyWay())))
        .orElseGet(() -> stoppedAt("service/" + key.name(), "service", missing(sight, key)));
  }

  static Trail of(Request request) {
    Sight sight = request.sight();
    if (request.service().spec().type().equals("ExternalName")) {
      return ExternalNameWalk.of(request);
    }
    List<Check> checks = new ArrayList<>();
    nameIn(request)
        .ifPresent(
            name ->
                checks.add(
                    new NameCheck(sight, request.from(), name, Optional.of(request.service()))));
    checks.addAll(
        List.of(
            new ServiceCheck(request),
            new EndpointsCheck(request),
            new ReadinessCheck(request),
            new PolicyCheck(request),
            new Verdicts.IfAllowed(new RulesCheck(request)),
            new Verdicts.IfAllowed(new FirewallCheck(request)),
            new Verdicts.IfAllowed(new CrossingCheck(sight, request::legs)),
            new SocketCheck(request),
            new ConnectionCheck(request)));
    if (request.from().isEmpty()
        && request.approach() instanceof Request.Approach.ByAddress(var frontend)
        && !frontend.node().isEmpty()) {
      checks.add(
          new OwnCallCheck(
              sight,
              request.suspect(),
              frontend.node(),
              frontend.dock(),
              () -> request.backends(frontend.port()).stream().map(Backend::dock).findFirst()));
    }
    return ConnectionCheck.explained(sight.walk(title(request), checks));
  }

  static String title(Request request) {
    return request
            .from()
            .map(caller -> caller.suspect() + " to ")
            .orElse(
                request.approach() instanceof Request.Approach.ByDoor ? "the front door to " : "")
        + request.suspect()
        + " in "
        + request.service().namespace();
  }

  /// The name that a caller uses: the short one where it would do.
  private static Optional<String> nameIn(Request request) {
    Service service = request.service();
    boolean neighbour =
        request
            .from()
            .filter(caller -> caller.suspect().namespace().equals(service.namespace()))
            .isPresent();
    return switch (request.approach()) {
      case Request.Approach.ByName(String name) -> Optional.of(name);
      case Request.Approach.AnyWay _ ->
          Optional.of(neighbour ? service.name() : service.name() + "." + service.namespace());
      case Request.Approach.InPassing _, Request.Approach.ByAddress _, Request.Approach.ByDoor _ ->
          Optional.empty();
    };
  }

  static Trail stoppedAt(String title, String label, Finding finding) {
    return new Trail(title, List.of(new Trail.Step(label, Verdict.broken(finding))));
  }

  static Finding missing(Sight sight, ObjectKey key) {
    Optional<String> elsewhere =
        Verdicts.unlessForbidden(() -> sight.list(Service.TYPE, ""), List.<Service>of()).stream()
            .filter(service -> service.name().equals(key.name()))
            .map(Service::namespace)
            .findFirst();
    Optional<String> nearest =
        Likeness.nearest(
            key.name(), sight.list(Service.TYPE, key.namespace()).stream().map(Service::name));
    Suspect deployment = Suspect.of(Deployment.TYPE, key);
    String fix =
        elsewhere
            .map(
                namespace ->
                    "It is in namespace %s: call it as %s.%s, or give doctor -n %s."
                        .formatted(namespace, key.name(), namespace, namespace))
            .or(
                () ->
                    sight
                        .find(Deployment.TYPE, key)
                        .filter(
                            found ->
                                found.spec().template().spec().containers().stream()
                                    .anyMatch(container -> !container.ports().isEmpty()))
                        .map(_ -> deployment.kubectl("expose")))
            .or(
                () ->
                    nearest.map(name -> "Use the name " + name + ", if that is the Service meant."))
            .orElse("Make Service " + key.name() + ", for example with `kubectl expose`.");
    return TrafficCode.SERVICE_MISSING.at(
        Suspect.of(Service.TYPE, key),
        "There is no Service %s in namespace %s.".formatted(key.name(), key.namespace()),
        fix);
  }
}
