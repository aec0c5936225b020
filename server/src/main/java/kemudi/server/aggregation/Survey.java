package kemudi.server.aggregation;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import kemudi.model.api.apidiscovery.APIResourceDiscovery;
import kemudi.model.api.apidiscovery.APISubresourceDiscovery;
import kemudi.model.api.apidiscovery.APIVersionDiscovery;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.api.meta.APIResource;
import kemudi.model.api.meta.APIResourceList;
import kemudi.model.api.meta.GroupVersionKind;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.server.auth.User;
import kemudi.server.kinds.apiregistration.Availability;
import kemudi.server.services.ServiceResolver;

/// What one check of a backend found.
///
/// @param discovery marked stale, and without resources, if the backend did not answer
/// @param openApiQuery the query of its OpenAPI v3 document's URL, if it has such a document
record Survey(
    Availability availability, APIVersionDiscovery discovery, Optional<String> openApiQuery) {
  private static final User SURVEYOR = User.of("system:kube-aggregator", User.MASTERS);
  private static final Duration PATIENCE = Duration.ofSeconds(5);
  private static final int MOST_BYTES = 3 << 20;

  static Survey of(Backend backend) {
    APIServiceSpec spec = backend.spec();
    String path = pathOf(spec);
    try {
      List<APIResource> resources = new APIResourceList(fetch(backend, "/" + path)).resources();
      return new Survey(
          Availability.PASSED,
          version(spec, "Current").withResources(grouped(resources, spec)),
          openApiQuery(backend));
    } catch (ServiceResolver.Unresolved e) {
      return failed(spec, e.reason(), String.valueOf(e.getMessage()));
    } catch (IOException | MalformedException e) {
      String url = "https://" + backend.authority() + "/" + path;
      // Without the peer's address, which varies from check to check and would rewrite the status.
      return failed(
          spec,
          "FailedDiscoveryCheck",
          "failing or missing response from "
              + url
              + ": "
              + String.valueOf(e.getMessage()).replaceAll(":? \\S*/[\\d.]+:\\d+", ""));
    }
  }

  static Survey failed(APIServiceSpec spec, String reason, String message) {
    return new Survey(
        new Availability(false, reason, message), version(spec, "Stale"), Optional.empty());
  }

  /// Such as `apis/metrics.k8s.io/v1beta1`.
  static String pathOf(APIServiceSpec spec) {
    return "apis/" + spec.group() + "/" + spec.version();
  }

  private static Optional<String> openApiQuery(Backend backend) {
    try {
      String url =
          fetch(backend, "/openapi/v3")
              .object("paths")
              .object(pathOf(backend.spec()))
              .string("serverRelativeURL");
      return url.isEmpty() ? Optional.empty() : Optional.of(url.replaceFirst("^[^?]*", ""));
    } catch (IOException | MalformedException _) {
      return Optional.empty(); // many small servers publish none
    }
  }

  static JsonObject fetch(Backend backend, String path) throws IOException {
    HttpCaller.Reply reply =
        backend.call(
            HttpMethod.GET,
            path,
            FrontProxy.headersFor(SURVEYOR).add("Accept", "application/json"),
            null,
            PATIENCE);
    try (InputStream body = reply.body()) {
      if (reply.status() != 200) {
        throw new IOException("bad status " + reply.status());
      }
      return JsonReader.readObject(body.readNBytes(MOST_BYTES));
    }
  }

  private static APIVersionDiscovery version(APIServiceSpec spec, String freshness) {
    return APIVersionDiscovery.EMPTY.withVersion(spec.version()).withFreshness(freshness);
  }

  private static List<APIResourceDiscovery> grouped(
      List<APIResource> entries, APIServiceSpec spec) {
    Map<String, List<APIResource>> byResource = new TreeMap<>();
    entries.forEach(
        each ->
            byResource
                .computeIfAbsent(each.name().split("/", -1)[0], _ -> new ArrayList<>())
                .add(each));
    return byResource.entrySet().stream()
        .map(each -> resource(each.getKey(), each.getValue(), spec))
        .toList();
  }

  /// Takes a resource's entry and those of its subresources. Custom metrics have only the latter.
  private static APIResourceDiscovery resource(
      String name, List<APIResource> all, APIServiceSpec spec) {
    String prefix = name + "/";
    APIResource resource =
        all.stream().filter(each -> each.name().equals(name)).findFirst().orElse(APIResource.EMPTY);
    return APIResourceDiscovery.EMPTY
        .withResource(name)
        .withResponseKind(resource.kind().isEmpty() ? GroupVersionKind.EMPTY : kind(resource, spec))
        .withScope(all.getFirst().namespaced() ? "Namespaced" : "Cluster")
        .withSingularResource(resource.singularName())
        .withVerbs(resource.verbs())
        .withShortNames(resource.shortNames())
        .withCategories(resource.categories())
        .withSubresources(
            all.stream()
                .filter(each -> each.name().startsWith(prefix))
                .map(
                    each ->
                        APISubresourceDiscovery.EMPTY
                            .withSubresource(each.name().substring(prefix.length()))
                            .withResponseKind(kind(each, spec))
                            .withVerbs(each.verbs()))
                .toList());
  }

  private static GroupVersionKind kind(APIResource resource, APIServiceSpec spec) {
    boolean own = resource.version().isEmpty();
    return GroupVersionKind.EMPTY
        .withGroup(own ? spec.group() : resource.group())
        .withVersion(own ? spec.version() : resource.version())
        .withKind(resource.kind());
  }
}
