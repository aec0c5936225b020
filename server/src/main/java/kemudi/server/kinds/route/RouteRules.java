package kemudi.server.kinds.route;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.api.openshift.route.RouteIngress;
import kemudi.model.api.openshift.route.RouteIngressCondition;
import kemudi.model.api.openshift.route.RouteSpec;
import kemudi.model.api.openshift.route.RouteTargetReference;
import kemudi.model.api.openshift.route.TLSConfig;
import kemudi.model.client.Client;
import kemudi.model.ingress.Hosts;
import kemudi.model.object.ResourceType;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.model.value.IntOrString;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The Route kind.
public final class RouteRules implements KindRules<Route> {
  private static final String HOST_GENERATED = "openshift.io/host.generated";
  private static final int USUAL_WEIGHT = 100;

  private final Client client;

  public RouteRules(Client client) {
    this.client = client;
  }

  @Override
  public ResourceType<Route> type() {
    return Route.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.inCategories("all").with(Trait.GENERATION, Trait.HIDDEN);
  }

  @Override
  public Route withDefaults(Route route) {
    RouteSpec spec =
        route
            .spec()
            .editTo(RouteRules::withDefaults)
            .editEachOfAlternateBackends(RouteRules::withDefaults);
    if (spec.wildcardPolicy().isEmpty()) {
      spec = spec.withWildcardPolicy("None");
    }
    return route.withSpec(spec.tls() == null ? spec : spec.editTls(RouteRules::withDefaults));
  }

  private static RouteTargetReference withDefaults(RouteTargetReference target) {
    return target
        .withKind(target.kind().isEmpty() ? "Service" : target.kind())
        .withWeight(target.weightOr(USUAL_WEIGHT));
  }

  private static TLSConfig withDefaults(TLSConfig tls) {
    String termination = tls.termination().toLowerCase(Locale.ROOT);
    TLSConfig named =
        tls.withTermination(
            termination.isEmpty() && tls.destinationCACertificate().isEmpty()
                ? "edge"
                : termination);
    return named.insecureEdgeTerminationPolicy().equals("Disable")
        ? named.withInsecureEdgeTerminationPolicy("None")
        : named;
  }

  @Override
  public Route prepareCreate(Route route, WriteContext context) {
    RouteSpec spec = route.spec();
    if (!spec.host().isEmpty()
        || !spec.subdomain().isEmpty()
        || spec.wildcardPolicy().equals("Subdomain")) {
      return route;
    }
    String domain =
        Settings.of(client.find(ConfigMap.TYPE, Settings.KEY)).get(Setting.INGRESS_DOMAIN);
    return route
        .withSpec(spec.withHost(Hosts.generated(route.key(), domain)))
        .editMetadata(metadata -> metadata.putInAnnotations(HOST_GENERATED, "true"));
  }

  /// A manifest without a host can be applied again and again.
  @Override
  public Route prepareUpdate(Route route, Route old, WriteContext context) {
    if (!route.spec().host().isEmpty() || !route.spec().subdomain().isEmpty()) {
      return route;
    }
    return old.spec().host().isEmpty()
        ? prepareCreate(route, context)
        : route.editSpec(spec -> spec.withHost(old.spec().host()));
  }

  @Override
  public void validate(Route route, FieldErrors errors) {
    RouteChecks.validate(route.spec(), errors.at("spec"));
  }

  @Override
  public void validateUpdate(Route route, Route old, FieldErrors errors) {
    errors
        .at("spec", "wildcardPolicy")
        .requireUnchanged(route.spec().wildcardPolicy(), old.spec().wildcardPolicy());
  }

  @Override
  public List<Subresource<Route>> subresources() {
    return List.of(Subresource.status());
  }

  @Override
  public Map<String, Function<Route, String>> selectableFields() {
    return Map.of(
        "spec.host", route -> route.spec().host(),
        "spec.path", route -> route.spec().path(),
        "spec.to.name", route -> route.spec().to().name());
  }

  @Override
  public List<Column<Route>> columns() {
    return List.of(
        Column.objectName(),
        Column.text("Host/Port", RouteRules::hostOrRefusal),
        Column.text("Path", route -> route.spec().path()),
        Column.text("Services", route -> services(route.spec())),
        Column.text("Port", route -> port(route.spec())),
        Column.text("Termination", route -> termination(route.spec().tlsOrEmpty())),
        Column.text("Wildcard", route -> route.spec().wildcardPolicy()));
  }

  private static String hostOrRefusal(Route route) {
    RouteIngress seen = route.status().ingress().stream().findFirst().orElse(RouteIngress.EMPTY);
    return seen.conditions().stream()
        .filter(each -> each.type().equals("Admitted") && each.status().equals("False"))
        .map(RouteIngressCondition::reason)
        .findFirst()
        .orElse(route.spec().host().isEmpty() ? seen.host() : route.spec().host());
  }

  private static String services(RouteSpec spec) {
    List<RouteTargetReference> all =
        Stream.concat(Stream.of(spec.to()), spec.alternateBackends().stream()).toList();
    int total = all.stream().mapToInt(target -> target.weightOr(0)).sum();
    if (all.size() == 1 && total > 0) {
      return spec.to().name();
    }
    return all.stream()
        .map(target -> target.name() + "(" + target.weightOr(0) * 100 / Math.max(total, 1) + "%)")
        .collect(joining(","));
  }

  private static String port(RouteSpec spec) {
    IntOrString port = spec.portOrEmpty().targetPort();
    return port == null ? "<all>" : port.toString();
  }

  private static String termination(TLSConfig tls) {
    String policy = tls.insecureEdgeTerminationPolicy();
    return tls.termination() + (policy.isEmpty() ? "" : "/" + policy);
  }
}
