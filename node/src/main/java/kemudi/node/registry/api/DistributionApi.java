package kemudi.node.registry.api;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.http.Exchange;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Caller;
import kemudi.node.registry.access.Housekeeping;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.Collected;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Routes the registry's requests.
public final class DistributionApi {
  public static final String VERSION_HEADER = "Docker-Distribution-API-Version";

  /// Our addition to the specification: a node gets a [Verdict] here.
  public static final String VERDICT_PATH = "/v2/_kemudi/verdict";

  /// Our other addition: a POST here collects garbage.
  public static final String COLLECT_PATH = "/v2/_kemudi/gc";

  private static final Logger LOG = LoggerFactory.getLogger(DistributionApi.class);

  /// Read from the end, because a repository's name may itself have a segment such as `blobs`.
  private static final Pattern ROUTE =
      Pattern.compile(
          "/v2/(.+)/(?:(blobs/uploads)/?|(blobs/uploads|blobs|manifests|referrers|tags)/([^/]+))");

  private final Housekeeping housekeeping;
  private final Access access;
  private final Consumer<RepositoryName> onChange;
  private final BiConsumer<Exchange, Caller> onDeed;
  private final BlobEndpoints blobs;
  private final UploadEndpoints uploads;
  private final ManifestEndpoints manifests;
  private final ListEndpoints lists;

  /// `onChange` hears of a repository whose manifests have changed, before the client does.
  /// `onDeed` hears, after the reply, of each push, deletion, collection and refusal.
  public DistributionApi(
      ImageStore store,
      Access access,
      Housekeeping housekeeping,
      Consumer<RepositoryName> onChange,
      BiConsumer<Exchange, Caller> onDeed) {
    this.onDeed = onDeed;
    this.housekeeping = housekeeping;
    this.access = access;
    this.onChange = onChange;
    this.blobs = new BlobEndpoints(store, access);
    this.uploads = new UploadEndpoints(store, access);
    this.manifests = new ManifestEndpoints(store, access, onChange);
    this.lists = new ListEndpoints(store, access);
  }

  /// Answers one request. `caller` may refuse it with a [RegistryError].
  public void serve(Exchange exchange, Visit visit, Supplier<Caller> caller) throws IOException {
    exchange
        .addHeader(VERSION_HEADER, "registry/2.0")
        .addHeader("X-Content-Type-Options", "nosniff");
    Caller known = new Caller.Anonymous(false);
    try {
      known = caller.get();
      route(new Request(exchange, known), visit);
    } catch (RegistryError e) {
      if (e.status() == 401) {
        exchange.addHeader("WWW-Authenticate", visit.challenge());
      }
      refuse(exchange, e);
    } catch (IOException e) {
      if (exchange.hasReplied() || exchange.raw().response().closed()) {
        throw e;
      }
      LOG.warn("{} {} failed: {}", exchange.method(), exchange.path(), e.toString());
      refuse(
          exchange,
          Code.UNKNOWN.because("the registry could not complete this: " + e.getMessage()));
    } finally {
      if (isDeed(exchange, visit)) {
        onDeed.accept(exchange, known);
      }
    }
  }

  /// A 401 to a call without a login is only how every client begins, and an upload is nothing
  /// until a manifest names it.
  private static boolean isDeed(Exchange exchange, Visit visit) {
    Matcher route = ROUTE.matcher(exchange.path());
    boolean stored =
        route.matches()
            && Stream.of("blobs", "manifests").anyMatch(part -> part.equals(route.group(3)));
    return switch (exchange.status()) {
      case 401 -> !visit.authorization().isEmpty();
      case 403 -> true;
      default ->
          (stored || exchange.path().equals(COLLECT_PATH))
              && Set.of("PUT", "POST", "DELETE").contains(exchange.method());
    };
  }

  private void route(Request request, Visit visit) throws IOException {
    String path = request.exchange().path().replace("%3A", ":").replace("%3a", ":");
    switch (path) {
      case "/v2", "/v2/" -> ping(read(request), visit);
      case "/v2/_catalog" -> lists.catalog(read(request));
      case LoginDoor.TOKEN_PATH -> token(request, visit);
      case VERDICT_PATH -> verdict(read(request));
      case COLLECT_PATH -> collect(request);
      default -> routeInRepository(request, path);
    }
  }

  private void routeInRepository(Request request, String path) throws IOException {
    Matcher route = ROUTE.matcher(path);
    if (!route.matches()) {
      throw noSuchPath(request.exchange());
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
          throw noSuchPath(request.exchange());
        }
        lists.tags(read(request), name);
      }
    }
  }

  /// See [LoginDoor] for why a caller who may pull without a login is challenged all the same.
  private static void ping(Request request, Visit visit) {
    if (request.caller() instanceof Caller.Anonymous && visit.authorization().isEmpty()) {
      throw Code.UNAUTHORIZED.because(
          "log in with a cluster token as the password; on loopback, /v2/_catalog and shared repositories need no login");
    }
    request.reply(JsonObject.EMPTY);
  }

  /// Clients that try OAuth's POST first take a 404 as the sign to use GET.
  private static void token(Request request, Visit visit) {
    if (!request.isRead()) {
      throw noSuchPath(request.exchange());
    }
    request
        .with("Cache-Control", "no-store")
        .reply(JsonObject.of("token", visit.token()).with("expires_in", 3600));
  }

  private void verdict(Request request) throws IOException {
    if (!(request.caller() instanceof Caller.ContainerRuntime)) {
      throw noSuchPath(request.exchange());
    }
    request.reply(
        access
            .verdict(
                request.parameter("namespace"), new RepositoryName(request.parameter("repository")))
            .json());
  }

  /// With `?untagged=true`, manifests that no tag leads to go too, but for those in use and the
  /// digests in the body's `keep`.
  private void collect(Request request) throws IOException {
    if (!request.method().equals("POST")) {
      throw request.unsupported();
    }
    access.requireAdministrator(request.caller());
    boolean untagged = request.parameter("untagged").equals("true");
    List<Repository> before = access.repositories();
    Collected collected =
        untagged ? housekeeping.collectUntagged(spared(request)) : housekeeping.collect();
    before.forEach(repository -> onChange.accept(repository.name()));
    request.reply(collected.json());
  }

  private static Set<Digest> spared(Request request) throws IOException {
    try {
      JsonObject body =
          JsonReader.readObject(request.body(Manifest.MAX_BYTES, "the list of digests"));
      return body.array("keep").strings().stream().map(Digest::parse).collect(Collectors.toSet());
    } catch (MalformedException e) {
      throw Code.UNSUPPORTED.because(
          400, "the body must be {\"keep\": [DIGEST, ...]}: " + e.getMessage());
    }
  }

  private static Request read(Request request) {
    if (!request.isRead()) {
      throw request.unsupported();
    }
    return request;
  }

  public static RegistryError noSuchPath(Exchange exchange) {
    return Code.UNSUPPORTED.because(
        404,
        "this is an image registry, and has no "
            + exchange.method()
            + " "
            + exchange.path()
            + ": try /v2/_catalog");
  }

  public static void refuse(Exchange exchange, RegistryError error) {
    exchange.send(error.status(), "application/json", JsonWriter.bytes(error.json()));
  }
}
