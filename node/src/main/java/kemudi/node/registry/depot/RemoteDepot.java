package kemudi.node.registry.depot;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonReader;
import kemudi.model.pki.Identity;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.api.DistributionApi;
import kemudi.node.registry.api.Visit;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import org.jspecify.annotations.Nullable;

/// A worker's way to the images: it streams each request to the server's API port and the reply
/// back, and keeps nothing.
public final class RemoteDepot implements Depot, AutoCloseable {
  /// The server hashes a whole blob before it answers the request that ends an upload.
  private static final Duration PATIENCE = Duration.ofMinutes(5);

  /// A container's start waits for a verdict.
  private static final Duration HASTE = Duration.ofSeconds(3);

  private static final List<String> PASSED_ON =
      List.of(
          "Accept", "Content-Length", "Content-Range", "Content-Type", "If-None-Match", "Range");
  private static final Set<String> OF_THE_CONNECTION =
      Set.of("connection", "keep-alive", "transfer-encoding");

  /// The API's URL, and the node's client certificate.
  public record Link(URI server, Identity identity) {}

  private final Vertx vertx;
  private final Supplier<Link> link;
  private @Nullable Link used;
  private @Nullable HttpCaller caller;

  /// The link is asked for at each request, since a server may move and a certificate be renewed.
  public RemoteDepot(Vertx vertx, Supplier<Link> link) {
    this.vertx = vertx;
    this.link = link;
  }

  private synchronized HttpCaller caller() {
    Link now = link.get();
    Identity identity = now.identity();
    if (caller == null || !now.equals(used)) {
      if (caller != null) {
        // This ends what still waits for a server that is gone, which may take seconds.
        Thread.startVirtualThread(caller::close);
      }
      used = now;
      // A connection for each transfer, so that a slow client holds up no other.
      caller =
          new HttpCaller(
              vertx,
              HttpCaller.trusting(identity.authority())
                  .setKeyCertOptions(Tls.keys(identity))
                  .setProtocolVersion(HttpVersion.HTTP_1_1)
                  .setUseAlpn(false)
                  .setMaxChunkSize(64 << 10));
    }
    return caller;
  }

  @Override
  public void serve(Exchange exchange, Visit visit) throws IOException {
    // The node's certificate must open nothing of the API to its callers but this.
    if (!(exchange.path() + "/").startsWith("/v2/")) {
      throw DistributionApi.noSuchPath(exchange);
    }
    String query = exchange.raw().query();
    RequestOptions options =
        request(
            exchange.raw().method(), exchange.path() + (query == null ? "" : "?" + query), visit);
    PASSED_ON.forEach(
        name -> exchange.headers(name).forEach(value -> options.addHeader(name, value)));
    boolean hasBody =
        !exchange.header("Transfer-Encoding").isEmpty()
            || !Set.of("", "0").contains(exchange.header("Content-Length"));
    HttpCaller.Reply reply;
    try {
      reply =
          hasBody
              ? caller().upload(options, exchange.body(), PATIENCE)
              : caller().call(options, null, PATIENCE);
    } catch (IOException e) {
      throw unavailable(String.valueOf(e.getMessage()));
    }
    try (InputStream body = reply.body()) {
      if (reply.header(DistributionApi.VERSION_HEADER).isEmpty()) {
        throw unavailable("its API answered " + reply.status());
      }
      reply
          .headers()
          .forEach(
              (name, value) -> {
                if (!OF_THE_CONNECTION.contains(name.toLowerCase(Locale.ROOT))) {
                  exchange.addHeader(name, value);
                }
              });
      if (exchange.method().equals("HEAD") || reply.header("Content-Type").isEmpty()) {
        body.readAllBytes(); // nothing, but a reply that is left unread costs its connection
        exchange.send(reply.status());
      } else {
        body.transferTo(exchange.stream(reply.status(), reply.header("Content-Type")));
      }
    }
  }

  @Override
  public Verdict verdict(String namespace, RepositoryName repository) throws IOException {
    String target =
        DistributionApi.VERDICT_PATH + "?namespace=" + namespace + "&repository=" + repository;
    HttpCaller.Reply reply =
        caller().call(request(HttpMethod.GET, target, Visit.OF_RUNTIME), null, HASTE);
    try (InputStream body = reply.body()) {
      byte[] bytes = body.readAllBytes();
      if (reply.status() != 200) {
        throw unavailable("it answered " + reply.status());
      }
      return Verdict.of(JsonReader.readObject(bytes));
    }
  }

  private RequestOptions request(HttpMethod method, String target, Visit visit) {
    RequestOptions options =
        new RequestOptions()
            .setMethod(method)
            .setAbsoluteURI(link.get().server().toString())
            .setURI(target);
    visit.headers().forEach(options::putHeader);
    return options;
  }

  private RegistryError unavailable(String why) {
    return RegistryError.Code.UNAVAILABLE.because(
        "the images are on the server "
            + link.get().server().getAuthority()
            + ", which cannot be asked ("
            + why
            + "): run `kemudi status` there");
  }

  @Override
  public synchronized void close() {
    if (caller != null) {
      caller.close();
    }
  }
}
