package kemudi.model.http;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.ClientSSLOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.Map;
import javax.net.ssl.SSLPeerUnverifiedException;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import org.jspecify.annotations.Nullable;

/// Makes HTTP requests and keeps their connections for as long as they answer. It never uses a
/// proxy from the environment.
public final class HttpCaller implements AutoCloseable {
  private static final int CONNECT_MILLIS = 5000;

  /// A reply whose body is still arriving. The caller closes the body.
  public record Reply(int status, MultiMap headers, InputStream body) {
    /// A header, or "".
    public String header(String name) {
      return requireNonNullElse(headers.get(name), "");
    }
  }

  private final HttpClientAgent client;
  private volatile @Nullable String peer;

  public HttpCaller(Vertx vertx, HttpClientOptions options) {
    this(vertx, options, Pings.INTERVAL);
  }

  HttpCaller(Vertx vertx, HttpClientOptions options, Duration pingInterval) {
    this.client =
        vertx
            .httpClientBuilder()
            .with(options)
            .with(new PoolOptions().setHttp1MaxSize(256).setHttp2MaxSize(4))
            .withConnectHandler(connection -> Pings.keep(vertx, connection, pingInterval))
            .build();
  }

  /// Shows this identity, trusts its authority alone, and prefers HTTP/2.
  public static HttpCaller secure(Vertx vertx, Identity identity) {
    return new HttpCaller(
        vertx, trusting(identity.authority()).setKeyCertOptions(Tls.keys(identity)));
  }

  /// Options that trust these authorities alone, given as PEM text, and prefer HTTP/2.
  public static HttpClientOptions trusting(String authorities) {
    return new HttpClientOptions()
        .setConnectTimeout(CONNECT_MILLIS)
        .setProtocolVersion(HttpVersion.HTTP_2)
        .setUseAlpn(true)
        .setSslEngineOptions(Tls.engine())
        .setTrustOptions(Tls.trust(authorities));
  }

  /// Uses other TLS options from now on. Replies that are arriving go on.
  public void use(ClientSSLOptions options) throws IOException {
    Futures.await(client.updateSSLOptions(options), Duration.ofMillis(CONNECT_MILLIS));
  }

  /// Sends nothing from now on to a server whose certificate is another user's. The cluster's
  /// authority also certifies nodes, for addresses that they name themselves.
  public HttpCaller onlyTo(String user) {
    peer = user;
    return this;
  }

  private void requirePeer(HttpConnection connection) throws IOException {
    String wanted = peer;
    if (wanted != null) {
      String shown = Subject.of((X509Certificate) connection.peerCertificates().getFirst()).user();
      if (!shown.equals(wanted)) {
        throw new SSLPeerUnverifiedException(
            "the certificate is that of " + shown + ", not of " + wanted);
      }
    }
  }

  /// Returns once the reply's headers have come. `patience` limits that wait, and each later one
  /// for a piece of the body.
  public Reply call(
      HttpMethod method,
      URI url,
      Map<String, String> headers,
      byte @Nullable [] body,
      Duration patience)
      throws IOException {
    RequestOptions options = new RequestOptions().setMethod(method).setAbsoluteURI(url.toString());
    headers.forEach(options::putHeader);
    return call(options, body, patience);
  }

  public Reply call(RequestOptions options, byte @Nullable [] body, Duration patience)
      throws IOException {
    return call(
        options,
        patience,
        request -> {
          var _ = body == null ? request.end() : request.end(Buffer.buffer(body));
        });
  }

  /// Like a call, but sends the body as it is read: in chunks, unless a header gives its length.
  public Reply upload(RequestOptions options, InputStream body, Duration patience)
      throws IOException {
    return call(options, patience, request -> pour(body, request, patience));
  }

  private static void pour(InputStream body, HttpClientRequest request, Duration patience)
      throws IOException {
    Writes writes = new Writes(request, patience);
    byte[] piece = new byte[64 << 10];
    for (int length = body.read(piece); length >= 0; length = body.read(piece)) {
      if (!request.isChunked() && !request.headers().contains("Content-Length")) {
        request.setChunked(true);
      }
      try {
        writes.add(Buffer.buffer(length).appendBytes(piece, 0, length));
      } catch (IOException e) {
        if (request.response().succeeded()) {
          return; // the server has answered without waiting for the rest
        }
        throw e;
      }
    }
    var _ = request.end();
  }

  @FunctionalInterface
  private interface Sender {
    void send(HttpClientRequest request) throws IOException;
  }

  private HttpClientRequest open(RequestOptions options, Duration patience) throws IOException {
    Future<HttpClientRequest> opening = client.request(options);
    try {
      return Futures.await(opening, patience);
    } catch (IOException e) {
      // One that opens too late would hold its place in the pool for good.
      var _ = opening.onSuccess(late -> late.exceptionHandler(_ -> {}).reset());
      throw e;
    }
  }

  private Reply call(RequestOptions options, Duration patience, Sender sender) throws IOException {
    HttpClientRequest request = open(options, patience);
    // Chained before the request is sent, so that it runs on the event loop ahead of the first
    // byte.
    Future<Reply> reply =
        request
            .response()
            .map(
                response ->
                    new Reply(
                        response.statusCode(),
                        response.headers(),
                        IncomingBytes.of(response, patience, request::reset)));
    request.exceptionHandler(_ -> {}); // the reply reports it
    try {
      requirePeer(request.connection());
      sender.send(request);
      return Futures.await(reply, patience);
    } catch (IOException e) {
      request.reset();
      throw e;
    }
  }

  @Override
  public void close() {
    Futures.awaitQuietly(client.close());
  }
}
