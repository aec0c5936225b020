package kemudi.server.aggregation;

import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.apidiscovery.APIGroupDiscovery;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Component;
import kemudi.model.pki.CertificateAuthority;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;
import kemudi.server.discovery.Catalog;
import kemudi.server.http.Route;
import kemudi.server.http.Target;
import kemudi.server.kinds.apiregistration.Availability;

/// What the rest of the server sees of aggregation: a route, and additions to discovery and
/// OpenAPI.
public final class Aggregator implements Route, Component {
  private static final Comparator<APIServiceSpec> PREFERRED_FIRST =
      Comparator.comparingInt(APIServiceSpec::groupPriorityMinimum)
          .reversed()
          .thenComparing(APIServiceSpec::group);

  private final Kinds kinds;
  private final FrontProxy frontProxy;
  private final Backends backends;

  /// Opens the front proxy's authority in the data folder, or makes one there.
  public Aggregator(ServerContext context, Kinds kinds) {
    this.kinds = kinds;
    this.frontProxy =
        new FrontProxy(
            context
                .config()
                .authority("pki/front-proxy-ca.pem", "kemudi-front-proxy-ca", context.timers()));
    this.backends = new Backends(context, kinds, frontProxy);
  }

  /// That of the certificate which extension servers see.
  public CertificateAuthority authority() {
    return frontProxy.authority();
  }

  /// Start these once custom kinds are served, or their APIServices are deleted and made again.
  public List<Component> controllers(ServerContext acting) {
    return List.of(
        new LocalApiServices(acting, kinds), new AuthenticationConfigMap(acting, frontProxy));
  }

  /// Start it once the informers have their first lists.
  @Override
  public void start() {
    backends.start();
  }

  @Override
  public boolean answer(Exchange exchange, Target target, User user)
      throws IOException, InterruptedException {
    List<String> path = target.segments();
    if (path.size() == 5 && path.getFirst().equals("openapi") && path.get(1).equals("v3")) {
      path = path.subList(2, 5);
    }
    Optional<Backends.Checked> found =
        path.size() >= 3 && path.getFirst().equals("apis")
            ? backends.find(path.get(1), path.get(2))
            : Optional.empty();
    if (found.isEmpty()) {
      return false;
    }
    Availability availability = found.get().survey().availability();
    if (!availability.available()) {
      throw ApiException.unavailable(
          "the APIService "
              + path.get(2)
              + "."
              + path.get(1)
              + " is unavailable: "
              + availability.message(),
          null);
    }
    new BackendCall(found.get().backend(), exchange, user)
        .run(target.call().filter(call -> call.verb() == Verb.WATCH).isPresent());
    return true;
  }

  /// Gets an escaped path and query below a group's version, for a controller. Empty if no backend
  /// has that version.
  public Optional<JsonObject> get(String group, String version, String target) {
    Optional<Backend> backend = backends.find(group, version).map(Backends.Checked::backend);
    if (backend.isEmpty()) {
      return Optional.empty();
    }
    String path = "/" + Survey.pathOf(backend.get().spec()) + "/" + target;
    try {
      return Optional.of(Survey.fetch(backend.get(), path));
    } catch (IOException | MalformedException e) {
      throw ApiException.unavailable(
          "the APIService %s.%s did not answer for %s: %s"
              .formatted(version, group, target, e.getMessage()),
          e);
    }
  }

  /// The groups that backends serve, with the preferred group and version first.
  public List<APIGroupDiscovery> groups() {
    List<Backends.Checked> all = backends.all();
    return all.stream()
        .map(each -> each.backend().spec())
        .sorted(PREFERRED_FIRST)
        .map(APIServiceSpec::group)
        .distinct()
        .map(name -> group(name, all))
        .toList();
  }

  private static APIGroupDiscovery group(String name, List<Backends.Checked> all) {
    Comparator<APIServiceSpec> preferredFirst =
        Comparator.comparingInt(APIServiceSpec::versionPriority)
            .reversed()
            .thenComparing(APIServiceSpec::version, Catalog.PREFERRED_FIRST);
    return APIGroupDiscovery.EMPTY
        .withMetadata(ObjectMeta.EMPTY.withName(name))
        .withVersions(
            all.stream()
                .filter(each -> each.backend().spec().group().equals(name))
                .sorted(Comparator.comparing(each -> each.backend().spec(), preferredFirst))
                .map(each -> each.survey().discovery())
                .toList());
  }

  /// The URL of each backend's OpenAPI v3 document, by its key in the index.
  public Map<String, String> openApiDocuments() {
    Map<String, String> urls = new TreeMap<>();
    for (Backends.Checked each : backends.all()) {
      String path = Survey.pathOf(each.backend().spec());
      each.survey()
          .openApiQuery()
          .ifPresent(query -> urls.put(path, "/openapi/v3/" + path + query));
    }
    return urls;
  }

  @Override
  public void close() {
    backends.close();
  }
}
