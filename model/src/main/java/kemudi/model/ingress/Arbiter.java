package kemudi.model.ingress;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import kemudi.model.ingress.Verdict.Finding;
import kemudi.model.object.Resource;

/// Settles what several objects ask for: a host goes to one namespace, and within it a path to the
/// oldest object.
final class Arbiter {
  private record Party(Claim seniority, List<String> hosts, Wish wish) {
    Source source() {
      return seniority.source();
    }
  }

  private record Place(String host, String path, boolean exact) {
    static Place of(Site site) {
      return new Place(site.host(), site.path(), site.exact());
    }
  }

  private record HostClaim(String host, Claim claim) {}

  private final String domain;
  private final List<Party> parties = new ArrayList<>();
  private final List<HostClaim> claims = new ArrayList<>();

  /// The namespace of each host.
  private final Map<String, String> holders = new HashMap<>();

  private final Map<Place, Site> served = new LinkedHashMap<>();
  private final Map<String, SiteCertificate> certificates = new TreeMap<>();

  Arbiter(String domain) {
    this.domain = domain;
  }

  void hear(Resource<?> object, Wish wish) {
    Source source = Source.of(object);
    Instant created = object.metadata().creationTimestampOr(Instant.EPOCH);
    Map<String, Instant> contested = Claim.contested(object);
    List<String> hosts = Hosts.askedBy(object, domain);
    parties.add(new Party(new Claim(source, created, Optional.empty()), hosts, wish));
    hosts.forEach(
        host ->
            claims.add(
                new HostClaim(
                    host, new Claim(source, created, Optional.ofNullable(contested.get(host))))));
  }

  Sites decide() {
    claims.sort(Comparator.comparing(HostClaim::claim));
    for (HostClaim each : claims) {
      if (isFreeFor(each.claim().namespace(), each.host())) {
        holders.put(each.host(), each.claim().namespace());
      }
    }
    parties.sort(Comparator.comparing(Party::seniority));
    Map<Source, Set<Finding>> losses = new HashMap<>();
    parties.forEach(party -> losses.put(party.source(), placeRules(party)));
    parties.forEach(party -> party.hosts().forEach(host -> placeFallback(party, host)));
    // One that is nothing but a default backend was made for strays, and so comes first.
    parties.stream()
        .sorted(Comparator.comparing(party -> !party.hosts().isEmpty()))
        .forEach(party -> placeFallback(party, Hosts.ANY));

    Set<Source> winners =
        served.values().stream().map(site -> site.upstream().source()).collect(toSet());
    Map<Source, Verdict> verdicts = new HashMap<>();
    for (Party party : parties) {
      Verdict verdict =
          verdict(
              party,
              List.copyOf(requireNonNull(losses.get(party.source()))),
              winners.contains(party.source()));
      verdicts.put(party.source(), verdict);
      if (verdict.refusal().isEmpty()) {
        placeCertificates(party);
      }
    }
    return new Sites(
        new TreeSet<>(holders.keySet()), List.copyOf(served.values()), certificates, verdicts);
  }

  /// A wildcard keeps other namespaces from the names below it, except in the domain that Routes
  /// get their hosts in: that is everyone's.
  private boolean isFreeFor(String namespace, String host) {
    String wildcard = Hosts.wildcardOver(host);
    String holder = holders.get(host);
    if (holder == null && !wildcard.equals("*." + domain)) {
      holder = holders.get(wildcard);
    }
    return holder == null || holder.equals(namespace);
  }

  private boolean holds(Party party, String host) {
    return host.equals(Hosts.ANY) || party.seniority().namespace().equals(holders.get(host));
  }

  /// Returns what the party does not get.
  private Set<Finding> placeRules(Party party) {
    Set<Finding> lost = new LinkedHashSet<>();
    party.hosts().stream()
        .filter(host -> !holds(party, host))
        .forEach(
            host ->
                lost.add(
                    new Finding(
                        "HostAlreadyClaimed",
                        "Another namespace asked for the host "
                            + host
                            + " first. Choose another host.")));
    for (Site site : party.wish().sites()) {
      Site first = holds(party, site.host()) ? served.putIfAbsent(Place.of(site), site) : null;
      if (first != null && !first.upstream().equals(site.upstream())) {
        Source rival = first.upstream().source();
        boolean neighbour = rival.key().namespace().equals(party.seniority().namespace());
        lost.add(
            new Finding(
                "HostAlreadyClaimed",
                (neighbour ? rival : "Another namespace")
                    + " already has "
                    + site.place()
                    + ". Choose another host or path."));
      }
    }
    return lost;
  }

  private void placeFallback(Party party, String host) {
    party
        .wish()
        .fallback()
        .filter(_ -> holds(party, host))
        .map(upstream -> Site.below(host, "", upstream))
        .ifPresent(site -> served.putIfAbsent(Place.of(site), site));
  }

  private void placeCertificates(Party party) {
    party
        .wish()
        .certificates()
        .forEach(
            (host, certificate) -> {
              if (isFreeFor(party.seniority().namespace(), host)) {
                certificates.merge(
                    host,
                    certificate,
                    (first, next) -> first instanceof SiteCertificate.Unnamed ? next : first);
              }
            });
  }

  private static Verdict verdict(Party party, List<Finding> lost, boolean hasSite) {
    Verdict own = party.wish().verdict();
    Optional<Finding> refusal = own.refusal();
    if (refusal.isEmpty() && !hasSite) {
      refusal = Optional.of(lost.isEmpty() ? nothingToServe(party) : lost.getFirst());
    }
    List<Finding> warnings = new ArrayList<>(own.warnings());
    warnings.addAll(lost);
    refusal.ifPresent(warnings::remove);
    return new Verdict(refusal, List.copyOf(warnings));
  }

  private static Finding nothingToServe(Party party) {
    return party.wish().fallback().isPresent()
        ? new Finding(
            "HostAlreadyClaimed",
            "An older Ingress already has the default backend. Give this one a host.")
        : new Finding("NothingToServe", "It has no path that can be served. Give it one.");
  }
}
