package kemudi.app.doctor.traffic;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.ingress.Handling;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Wish;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.Resource;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.Outcome;
import kemudi.node.network.peers.Member;

/// A URL that the front door is to answer.
record SiteWalk(Sight sight, Url url, Optional<Caller> from) {
  private record Rule(Resource<?> object, Site site) {}

  /// Walks the rule that takes the URL.
  ///
  /// @param address what its host stands for, if it resolves
  List<Trail> among(List<Resource<?>> objects, Optional<IpAddress> address, List<Node> nodes) {
    List<Rule> rules = objects.stream().flatMap(this::rulesOf).toList();
    Optional<Rule> chosen =
        rules.stream()
            .filter(rule -> takes(rule.site()))
            .min(
                Comparator.comparing(
                        (Rule rule) -> !new IngressCheck(sight, rule.object()).isOurs())
                    .thenComparing(rule -> !rule.site().host().equals(url.name()))
                    .thenComparingInt(rule -> -rule.site().path().length())
                    .thenComparing(rule -> !rule.site().exact())
                    .thenComparing(
                        rule -> rule.object().metadata().creationTimestampOr(Instant.EPOCH)));
    if (chosen.isEmpty()) {
      return List.of(noRule(rules));
    }
    Suspect suspect = Suspect.of(chosen.get().object());
    Site site = chosen.get().site();
    if (url.port() == Ports.HTTP && site.upstream().handling().plain() == Handling.Plain.REFUSE) {
      return List.of(
          ServiceWalk.stoppedAt(
              url.toString(),
              "ingress",
              TrafficCode.INGRESS_NO_RULE.at(
                  suspect,
                  suspect + " is served over TLS only.",
                  "Call https://" + url.name() + " instead.")));
    }
    List<Check> own =
        address.filter(_ -> from.isEmpty()).stream()
            .flatMap(
                at ->
                    nodes.stream()
                        .filter(node -> Member.addressOf(node).equals(Optional.of(at)))
                        .<Check>map(
                            node -> {
                              Dock dock = new Dock(at, "TCP", url.port());
                              return new OwnCallCheck(
                                  sight, suspect, node.name(), dock, () -> Optional.of(dock));
                            }))
            .toList();
    List<Trail> trails =
        new ArrayList<>(
            new IngressWalk(sight, chosen.get().object(), from)
                .to(site, url.name(), url.path(), own));
    // Last, because those who have no DNS yet send the Host header by hand.
    trails.add(
        new Trail(url.toString(), List.of(new Trail.Step("name", name(suspect, address, nodes)))));
    return trails;
  }

  private Stream<Rule> rulesOf(Resource<?> object) {
    Wish wish = IngressCheck.wish(sight, object);
    return Stream.concat(
            wish.sites().stream(),
            wish.fallback().map(upstream -> new Site(Hosts.ANY, "", false, upstream)).stream())
        .map(site -> new Rule(object, site));
  }

  private boolean takes(Site site) {
    return (site.host().equals(Hosts.ANY) || Hosts.covers(site.host(), url.name()))
        && (site.exact()
            ? url.path().equals(site.path())
            : (url.path() + "/").startsWith(site.path() + "/"));
  }

  private Trail noRule(List<Rule> rules) {
    return ServiceWalk.stoppedAt(
        url.toString(),
        "ingress",
        TrafficCode.INGRESS_NO_RULE.at(
            rules.isEmpty()
                ? new Suspect("host", "", url.name())
                : Suspect.of(rules.getFirst().object()),
            "No rule takes %s%s, so the front door answers 404. It goes by the host and the path, and knows %s."
                .formatted(
                    url.name(),
                    url.path(),
                    rules.isEmpty()
                        ? "none of yours"
                        : Words.list(rules.stream().map(rule -> rule.site().place()))),
            "Call one of those, or add a rule for " + url.name() + url.path() + "."));
  }

  /// A name may lead to a proxy or a forwarded port, so any address that answers will do.
  private Verdict name(Suspect suspect, Optional<IpAddress> address, List<Node> nodes) {
    List<IpAddress> doors =
        nodes.stream().flatMap(node -> Member.addressOf(node).stream()).toList();
    String fix =
        "Point %s at %s, in DNS or in /etc/hosts."
            .formatted(url.name(), doors.isEmpty() ? "a node" : doors.getFirst());
    String who = from.map(caller -> caller.suspect().toString()).orElse("this machine");
    if (address.isEmpty()) {
      return Verdict.broken(
          TrafficCode.NAME_UNKNOWN.at(
              suspect, "The name " + url.name() + " does not resolve for " + who + ".", fix));
    }
    Dock dock = new Dock(address.get(), "TCP", url.port());
    Outcome outcome =
        doors.contains(dock.address())
            ? Outcome.ANSWERED
            : from.map(caller -> caller.ask(sight, new ConnectProbe(dock.address(), dock.port())))
                .orElseGet(() -> OwnCallCheck.call(dock));
    return outcome == Outcome.ANSWERED
        ? new Verdict.Sound(url.name() + " is " + dock.address())
        : Verdict.broken(
            TrafficCode.NAME_MISLED.at(
                suspect,
                "For %s, %s is %s, which is no node's address, and a call there failed: %s."
                    .formatted(who, url.name(), dock.address(), outcome.words()),
                fix));
  }
}
