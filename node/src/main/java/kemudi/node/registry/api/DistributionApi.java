package kemudi.node.registry.api;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.Collected;
import kemudi.node.registry.store.ImageStore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Routes the registry's requests.
public final class DistributionApi {
  /// Our one addition to the specification: a POST here collects garbage.
  public static final String COLLECT_PATH = "/v2/_kemudi/gc";

  private static final Logger LOG = LoggerFactory.getLogger(DistributionApi.class);

  /// Read from the end, because a repository's name may itself have a segment such as `blobs`.
  private static final Pattern ROUTE =
      Pattern.compile(
          "/v2/(.+)/(?:(blobs/uploads)/?|(blobs/uploads|blobs|manifests|referrers|tags)/([^/]+))");

  private final ImageStore store;
  private final Access access;
  private final BlobEndpoints blobs;
  private final UploadEndpoints uploads;
  private final ManifestEndpoints manifests;
  private final ListEndpoints lists;

  /// `onChange` hears of a repository whose manifests have changed, before the client does.
  public DistributionApi(ImageStore store, Access access, Consumer<RepositoryName> onChange) {
    this.store = store;
    this.access = access;
    this.blobs = new BlobEndpoints(store, access);
    this.uploads = new UploadEndpoints(store, access);
    this.manifests = new ManifestEndpoints(store, access, onChange);
    this.lists = new ListEndpoints(store, access);
  }

  /// A handler that serves those whom a door admits.
  public HttpListener.Handler behind(Door door) {
    return exchange -> {
      exchange
          .addHeader("Docker-Distribution-API-Version", "registry/2.0")
          .addHeader("X-Content-Type-Options", "nosniff");
      try {
        route(new Request(exchange, door.admit(exchange)));
      } catch (RegistryError e) {
        refuse(exchange, e);
      } catch (IOException e) {
        if (exchange.hasReplied() || exchange.raw().response().closed()) {
          throw e;
        }
        LOG.warn("{} {} failed: {}", exchange.method(), exchange.path(), e.toString());
        refuse(
            exchange,
            Code.UNKNOWN.because("the registry could not complete this: " + e.getMessage()));
      }
    };
  }

  private void route(Request request) throws IOException {
    String path = request.exchange().path().replace("%3A", ":").replace("%3a", ":");
    switch (path) {
      case "/v2", "/v2/" -> ping(read(request));
      case "/v2/_catalog" -> lists.catalog(read(request));
      case LoginDoor.TOKEN_PATH -> token(request);
      case COLLECT_PATH -> collect(request);
      default -> routeInRepository(request, path);
    }
  }

  private void routeInRepository(Request request, String path) throws IOException {
    Matcher route = ROUTE.matcher(path);
    if (!route.matches()) {
      throw noSuchPath(request);
    }
    RepositoryName name = new RepositoryName(route.group(1));
    String last = requireNonNullElse(route.group(4), "");
    switch (requireNonNullElse(route.group(2), route.group(3))) {
      case "blobs/uploads" -> uploads.handle(request, name, last);
      case "blobs" -> blobs.handle(request, name, Digest.parse(last));
      case "manifests" -> manifests.handle(request, name, last);
      case "referrers" -> manifests.referrers(read(request), name, Digest.parse(last));
      default -> {
        if (!last.equals("list")) {
          throw noSuchPath(request);
        }
        lists.tags(read(request), name);
      }
    }
  }

  /// See [LoginDoor] for why a caller who may pull without a login is challenged all the same.
  private static void ping(Request request) {
    if (request.caller() instanceof Caller.Anonymous
        && request.exchange().header("Authorization").isEmpty()) {
      throw Code.UNAUTHORIZED.because(
          "log in with a cluster token as the password; on loopback, /v2/_catalog and shared repositories need no login");
    }
    request.reply(JsonObject.EMPTY);
  }

  /// Clients that try OAuth's POST first take a 404 as the sign to use GET.
  private static void token(Request request) {
    if (!request.isRead()) {
      throw noSuchPath(request);
    }
    request
        .with("Cache-Control", "no-store")
        .reply(
            JsonObject.of("token", LoginDoor.token(request.exchange())).with("expires_in", 3600));
  }

  /// With `?untagged=true`, manifests that no tag leads to go too, but for the digests in the
  /// body's `keep`.
  private void collect(Request request) throws IOException {
    if (!request.method().equals("POST")) {
      throw request.unsupported();
    }
    access.requireAdministrator(request.caller());
    Predicate<Digest> keep = _ -> true;
    if (request.parameter("untagged").equals("true")) {
      try {
        JsonObject body =
            JsonReader.readObject(request.body(Manifest.MAX_BYTES, "the list of digests"));
        keep =
            body.array("keep").strings().stream().map(Digest::parse).collect(Collectors.toSet())
                ::contains;
      } catch (MalformedException e) {
        throw Code.UNSUPPORTED.because(
            400, "the body must be {\"keep\": [DIGEST, ...]}: " + e.getMessage());
      }
    }
    Collected done = store.collectGarbage(keep);
    request.reply(
        JsonObject.EMPTY
            .with("manifests", done.manifests())
            .with("blobs", done.blobs())
            .with("freedBytes", done.freedBytes())
            .with("sparedBytes", done.sparedBytes()));
  }

  private static Request read(Request request) {
    if (!request.isRead()) {
      throw request.unsupported();
    }
    return request;
  }

  private static RegistryError noSuchPath(Request request) {
    return Code.UNSUPPORTED.because(
        404,
        "this is an image registry, and has no "
            + request.method()
            + " "
            + request.exchange().path()
            + ": try /v2/_catalog");
  }

  private static void refuse(Exchange exchange, RegistryError error) {
    if (error.status() == 401) {
      exchange.addHeader("WWW-Authenticate", LoginDoor.challenge(exchange));
    }
    exchange.send(error.status(), "application/json", JsonWriter.bytes(error.json()));
  }
}
