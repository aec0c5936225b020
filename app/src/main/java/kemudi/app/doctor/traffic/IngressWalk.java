package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Service;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Upstream;
import kemudi.model.ingress.Wish;
import kemudi.model.object.Resource;

/// The way through the front door, and on through each Service behind it.
record IngressWalk(Sight sight, Resource<?> object, Optional<Caller> from) {
  /// What a request for a wildcard, or for any host, is addressed to.
  private static final String SOME_LABEL = "kemudi-doctor";

  /// Every rule of the object.
  List<Trail> whole() {
    IngressCheck check = new IngressCheck(sight, object);
    Wish wish = IngressCheck.wish(sight, object);
    Optional<Site> first =
        wish.sites().stream()
            .findFirst()
            .or(() -> wish.fallback().map(upstream -> new Site(Hosts.ANY, "", false, upstream)));
    return trails(
        check.upstreams(),
        first
            .map(
                site ->
                    new DoorCheck(
                        sight, object, from, site, site.host().replace("*", SOME_LABEL), ""))
            .stream()
            .toList());
  }

  /// The one rule that takes a URL. `more` are further checks of the way to the door.
  List<Trail> to(Site site, String host, String path, List<Check> more) {
    return trails(
        List.of(site.upstream()),
        Stream.concat(
                Stream.of(new DoorCheck(sight, object, from, site, host, path)), more.stream())
            .toList());
  }

  private List<Trail> trails(List<Upstream> upstreams, List<? extends Check> atTheDoor) {
    IngressCheck check = new IngressCheck(sight, object);
    boolean ours = check.isOurs();
    List<Check> checks =
        new ArrayList<>(
            List.of(check, new Verdicts.IfAllowed(new SiteCertificateCheck(sight, object))));
    if (ours) {
      checks.addAll(atTheDoor);
    }
    List<Supplier<Trail>> walks =
        new ArrayList<>(
            List.of(() -> sight.walk(Suspect.of(object) + " in " + object.namespace(), checks)));
    upstreams.stream()
        .flatMap(upstream -> upstream.targets().stream())
        .filter(target -> target.weight() > 0)
        .distinct()
        .flatMap(
            target ->
                sight
                    .find(Service.TYPE, target.service())
                    .flatMap(
                        service ->
                            check
                                .portOf(service, target)
                                .map(
                                    port ->
                                        new Request(
                                            sight,
                                            service,
                                            List.of(port),
                                            Optional.empty(),
                                            ours
                                                ? new Request.Approach.ByDoor()
                                                : new Request.Approach.InPassing())))
                    .stream())
        .distinct()
        .forEach(request -> walks.add(() -> ServiceWalk.of(request)));
    List<Trail> trails = sight.each(walks, Supplier<Trail>::get);
    List<Trail> behind = trails.subList(1, trails.size());
    return Stream.concat(
            Stream.of(explained(ConnectionCheck.explained(trails.getFirst()), behind)),
            behind.stream())
        .toList();
  }

  /// An error from the door says nothing new where a fault is known, or no pod is meant to answer.
  private static Trail explained(Trail door, List<Trail> behind) {
    Predicate<Finding> isSymptom = finding -> finding.code() == TrafficCode.INGRESS_BAD_GATEWAY;
    boolean accounted =
        !door.findings().stream().allMatch(isSymptom)
            || behind.stream()
                .anyMatch(
                    trail ->
                        !trail.findings().isEmpty()
                            || !(trail.steps().getLast().verdict() instanceof Verdict.Sound));
    return new Trail(
        door.title(),
        door.steps().stream()
            .map(
                step -> {
                  List<Finding> findings = Verdicts.findings(step.verdict());
                  return accounted && !findings.isEmpty() && findings.stream().allMatch(isSymptom)
                      ? new Trail.Step(
                          step.label(), new Verdict.Skipped(findings.getFirst().cause()))
                      : step;
                })
            .toList());
  }
}
