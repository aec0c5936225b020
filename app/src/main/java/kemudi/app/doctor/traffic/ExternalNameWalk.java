package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.net.IpAddress;

/// A Service that is only another name: all that can go wrong is the lookup of that.
final class ExternalNameWalk {
  private ExternalNameWalk() {}

  static Trail of(Request request) {
    Sight sight = request.sight();
    String target = request.service().spec().externalName().replaceFirst("\\.$", "");
    String title = ServiceWalk.title(request);
    if (IpAddress.tryParse(target).isPresent()) {
      return ServiceWalk.stoppedAt(
          title,
          "name",
          TrafficCode.EXTERNAL_NAME_INVALID.at(
              request.suspect(),
              "The externalName of Service %s is %s. It is served as an alias, so clients look that up as a name and find nothing."
                  .formatted(request.service().name(), target),
              "Make Service %s again with no selector and no externalName, and an EndpointSlice that lists %s."
                  .formatted(request.service().name(), target)));
    }
    Trail.Step alias = new Trail.Step("service", new Verdict.Sound("an alias of " + target));
    if (request.approach() instanceof Request.Approach.InPassing) {
      return new Trail(title, List.of(alias));
    }
    Trail.Step name =
        sight
            .walk(
                title,
                List.of(new NameCheck(sight, request.from(), target + ".", Optional.empty())))
            .steps()
            .getFirst();
    if (!request.isMeant()
        && Verdicts.findings(name.verdict()).stream()
            .anyMatch(finding -> finding.code() == TrafficCode.DNS_UPSTREAM_DEAD)) {
      name =
          new Trail.Step(
              name.label(),
              Verdicts.onEach(
                          sight,
                          request.callers(),
                          (Caller caller) ->
                              new UpstreamCheck(sight, caller.node(), Optional.empty()).examine())
                      instanceof Verdict.Skipped offline
                  ? offline
                  : name.verdict());
    }
    return new Trail(title, List.of(alias, name));
  }
}
