package kemudi.model.ingress;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.object.ObjectKey;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;

/// All that the front door serves.
///
/// @param hosts every name and wildcard that some namespace holds, with or without a site
/// @param served at most one for each host and path
/// @param certificates by host, for those that ask for TLS
/// @param verdicts on every Ingress and Route that is ours
public record Sites(
    Set<String> hosts,
    List<Site> served,
    Map<String, SiteCertificate> certificates,
    Map<Source, Verdict> verdicts) {
  public static final Sites NONE = new Sites(Set.of(), List.of(), Map.of(), Map.of());

  public static Sites of(
      List<Ingress> ingresses, List<Route> routes, IngressClasses classes, Settings settings) {
    if (settings.get(Setting.INGRESS) == Provider.OTHER
        || (ingresses.isEmpty() && routes.isEmpty())) {
      return NONE;
    }
    String domain = settings.get(Setting.INGRESS_DOMAIN);
    Arbiter arbiter = new Arbiter(domain);
    ingresses.stream()
        .filter(classes::giveUs)
        .forEach(ingress -> arbiter.hear(ingress, Wish.of(ingress)));
    routes.forEach(route -> arbiter.hear(route, Wish.of(route, domain)));
    return arbiter.decide();
  }

  /// The Secrets of the certificates in use.
  public Set<ObjectKey> secrets() {
    return certificates.values().stream()
        .flatMap(
            each ->
                each instanceof SiteCertificate.InSecret in
                    ? Stream.of(in.secret())
                    : Stream.empty())
        .collect(toSet());
  }
}
