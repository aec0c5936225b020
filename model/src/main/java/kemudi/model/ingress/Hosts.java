package kemudi.model.ingress;

import java.util.List;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressRule;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;

/// The forms of a site's host.
public final class Hosts {
  /// The host of a rule that names none: whatever no other rule names.
  public static final String ANY = "*";

  private Hosts() {}

  /// The wildcard that covers a name. It stands for one label.
  public static String wildcardOver(String host) {
    int dot = host.indexOf('.');
    return dot < 0 ? host : "*" + host.substring(dot);
  }

  /// Whether a name or wildcard takes the requests for a host.
  public static boolean covers(String pattern, String host) {
    return pattern.equals(host) || pattern.equals(wildcardOver(host));
  }

  /// What a new Route gets if it names no host.
  public static String generated(ObjectKey route, String domain) {
    return route.name().replace('.', '-') + "-" + route.namespace() + "." + domain;
  }

  /// A Route's own host, without regard to its wildcard policy.
  public static String of(Route route, String domain) {
    return route.spec().host().isEmpty()
        ? route.spec().subdomain() + "." + domain
        : route.spec().host();
  }

  /// The names and wildcards that a Route or an Ingress asks for.
  public static List<String> askedBy(Resource<?> object, String domain) {
    return switch (object) {
      case Route route ->
          List.of(
              route.spec().wildcardPolicy().equals("Subdomain")
                  ? wildcardOver(of(route, domain))
                  : of(route, domain));
      case Ingress ingress ->
          ingress.spec().rules().stream()
              .map(IngressRule::host)
              .filter(host -> !host.isEmpty())
              .distinct()
              .toList();
      default -> List.of();
    };
  }
}
