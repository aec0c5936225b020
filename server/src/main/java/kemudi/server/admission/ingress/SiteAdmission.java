package kemudi.server.admission.ingress;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.ingress.Claim;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.IngressClasses;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.ingress.Wish;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.server.admission.Admission;
import kemudi.server.admission.AdmissionRequest;
import kemudi.server.auth.Freshness;
import org.jspecify.annotations.Nullable;

/// Notes on an Ingress or Route the hosts that it asks for after another namespace has (see
/// [Claim]), and warns its writer of what the front door will not do.
public final class SiteAdmission implements Admission {
  private final SiteMirror mirror;
  private final Freshness freshness;
  private final Informer<Ingress> ingresses;
  private final Informer<Route> routes;

  public SiteAdmission(Informers informers, Freshness freshness) {
    this.mirror = new SiteMirror(informers);
    this.freshness = freshness;
    this.ingresses = informers.of(Ingress.TYPE);
    this.routes = informers.of(Route.TYPE);
  }

  private static boolean concerns(AdmissionRequest request) {
    return request.type().equals(Ingress.TYPE) || request.type().equals(Route.TYPE);
  }

  @Override
  public JsonObject mutate(JsonObject object, AdmissionRequest request) {
    if (!concerns(request)) {
      return object;
    }
    Resource<?> sent = request.type().view(object);
    Resource<?> old = request.type().view(requireNonNullElse(request.old(), JsonObject.EMPTY));
    Map<String, Instant> contested = Claim.contested(old);
    if (request.subresource().isEmpty()) {
      List<String> asked = askedBy(sent, old, request);
      contested.keySet().retainAll(Set.copyOf(asked));
      Set<String> added = new HashSet<>(asked);
      if (request.old() != null
          && (!(old instanceof Ingress before) || mirror.classes().giveUs(before))) {
        Hosts.askedBy(old, domain()).forEach(added::remove);
      }
      takenOf(added, request.key().namespace())
          .forEach(host -> contested.put(host, request.context().now()));
    }
    String note = Claim.annotation(contested);
    if (note.equals(sent.annotations().getOrDefault(Claim.ANNOTATION, ""))) {
      return object;
    }
    return object.edit(
        "metadata",
        metadata ->
            metadata.edit(
                "annotations",
                all ->
                    note.isEmpty()
                        ? all.without(Claim.ANNOTATION)
                        : all.with(Claim.ANNOTATION, note)));
  }

  /// A Route that names no host is yet to be given its old one, or one that is made from its name.
  private List<String> askedBy(Resource<?> sent, Resource<?> old, AdmissionRequest request) {
    if (sent instanceof Route route
        && route.spec().host().isEmpty()
        && route.spec().subdomain().isEmpty()) {
      return old instanceof Route before && !before.spec().host().isEmpty()
          ? Hosts.askedBy(before, domain())
          : List.of(Hosts.generated(request.key(), domain()));
    }
    return Hosts.askedBy(sent, domain());
  }

  private String domain() {
    return mirror.settings().get(Setting.INGRESS_DOMAIN);
  }

  /// Those that overlap what another namespace asks for.
  private List<String> takenOf(Set<String> hosts, String namespace) {
    if (hosts.isEmpty()) {
      return List.of();
    }
    freshness.await(ingresses);
    freshness.await(routes);
    String domain = domain();
    IngressClasses classes = mirror.classes();
    Set<String> others =
        Stream.<Resource<?>>concat(
                ingresses.list().stream().filter(classes::giveUs), routes.list().stream())
            .filter(other -> !other.namespace().equals(namespace))
            .flatMap(other -> Hosts.askedBy(other, domain).stream())
            .collect(toSet());
    Set<String> wildcardsOverOthers = others.stream().map(Hosts::wildcardOver).collect(toSet());
    return hosts.stream()
        .filter(
            host ->
                others.contains(host)
                    || others.contains(Hosts.wildcardOver(host))
                    || wildcardsOverOthers.contains(host))
        .toList();
  }

  @Override
  public void validate(@Nullable JsonObject object, AdmissionRequest request) {
    if (object == null
        || !concerns(request)
        || !request.subresource().isEmpty()
        || mirror.settings().get(Setting.INGRESS) == Provider.OTHER) {
      return;
    }
    if (request.type().equals(Route.TYPE)) {
      warn(Wish.of(new Route(object), domain()), request);
    } else if (mirror.classes().giveUs(new Ingress(object))) {
      warn(Wish.of(new Ingress(object)), request);
    }
  }

  private static void warn(Wish wish, AdmissionRequest request) {
    wish.verdict().findings().forEach(finding -> request.context().warn(finding.message()));
  }
}
