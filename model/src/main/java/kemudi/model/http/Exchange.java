package kemudi.model.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import kemudi.model.net.IpAddress;
import org.jspecify.annotations.Nullable;

/// One request and its reply, for one thread.
public final class Exchange {
  /// How long a client may take to send, or to accept, the next piece of a body, and to send all of
  /// one that is read whole.
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private static final Pattern LENGTH = Pattern.compile("\\d{1,18}");

  private final HttpServerRequest request;
  private final HttpServerResponse response;
  private final Handshake handshake;
  private final IncomingBytes body;
  private final CompletableFuture<Boolean> gone = new CompletableFuture<>();
  private final Map<String, String> notes = new ConcurrentHashMap<>();
  private @Nullable OutputStream stream;
  private int dropped;

  /// Runs on the event loop, so that no byte of the body is missed.
  Exchange(HttpServerRequest request, Handshake handshake) {
    this.handshake = handshake;
    this.request = request;
    this.response = request.response();
    this.body = IncomingBytes.of(request, PATIENCE, () -> {});
    response.exceptionHandler(_ -> gone.complete(true)).closeHandler(_ -> gone.complete(true));
    if (request.headers().contains("Upgrade")) {
      request.pause(); // an upgrade must find the request unread
    }
  }

  /// The Vert.x request, for what this class does not cover, such as an upgrade.
  public HttpServerRequest raw() {
    return request;
  }

  public String method() {
    return request.method().name();
  }

  /// The path as it was sent, still escaped.
  public String path() {
    return requireNonNullElse(request.path(), "").substring(dropped);
  }

  /// Has [#path] leave out a prefix that it has, for a handler that is mounted below it.
  public void dropFromPath(String prefix) {
    dropped += prefix.length();
  }

  /// The query's parameters. Throws [IllegalArgumentException] for a broken escape.
  public Map<String, List<String>> parameters() {
    String query = request.query();
    return query == null
        ? Map.of()
        : new QueryStringDecoder(query, UTF_8, false, Integer.MAX_VALUE, true).parameters();
  }

  /// A request header, or "".
  public String header(String name) {
    return requireNonNullElse(request.getHeader(name), "");
  }

  public List<String> headers(String name) {
    return request.headers().getAll(name);
  }

  public IpAddress remoteAddress() {
    return handshake.peer().source();
  }

  /// The certificate that the client showed, which TLS has checked against the listener's trust.
  public Optional<X509Certificate> clientCertificate() {
    return handshake.certificate();
  }

  public InputStream body() {
    if (request.headers().contains("Upgrade")) {
      request.resume();
    }
    return body;
  }

  /// The whole body, or nothing if it is longer than a limit. A declared length is refused unread.
  public Optional<byte[]> body(int limit) throws IOException {
    String declared = header("Content-Length");
    long length = LENGTH.matcher(declared).matches() ? Long.parseLong(declared) : -1;
    if (length > limit) {
      return Optional.empty();
    }
    body.endWithin(PATIENCE);
    byte[] bytes = body().readNBytes(length < 0 ? limit + 1 : (int) length);
    return bytes.length > limit ? Optional.empty() : Optional.of(bytes);
  }

  /// What the handlers of this request want its log entry to say.
  public Map<String, String> notes() {
    return notes;
  }

  /// The reply's status, or 0 while there has been none.
  public int status() {
    return hasReplied() || response.getStatusCode() == 101 ? response.getStatusCode() : 0;
  }

  /// Adds a header to the reply.
  public Exchange addHeader(String name, String value) {
    response.headers().add(name, value);
    return this;
  }

  /// Whether the reply's status has been sent, and so can no longer change.
  public boolean hasReplied() {
    return stream != null || response.headWritten();
  }

  /// Replies without a body.
  public void send(int status) {
    ignore(response.setStatusCode(status).end());
  }

  public void send(int status, String contentType, byte[] content) {
    if (method().equals("HEAD")) { // over HTTP/2, Vert.x would send the body
      response.putHeader("Content-Length", Integer.toString(content.length));
    }
    ignore(
        response
            .setStatusCode(status)
            .putHeader("Content-Type", contentType)
            .end(method().equals("HEAD") ? Buffer.buffer() : Buffer.buffer(content)));
  }

  /// Sends the status and headers at once, and returns the body to write. `flush` waits until the
  /// client has taken what was written, and fails if it takes too long. The reply ends when the
  /// handler returns.
  public OutputStream stream(int status, String contentType) throws IOException {
    response.setStatusCode(status).putHeader("Content-Type", contentType);
    if (!response.headers().contains("Content-Length")) {
      response.setChunked(true);
    }
    OutputStream out = new ReplyStream(response, PATIENCE);
    stream = out;
    Futures.await(response.writeHead(), PATIENCE);
    return out;
  }

  /// Runs an action, on an event loop, if the client goes away before the reply is complete.
  public void onDisconnect(Runnable action) {
    var _ = gone.thenRun(action);
  }

  void finish() throws IOException {
    if (stream != null) {
      stream.flush();
      ignore(response.end());
    }
  }

  /// Lets go of the request. A reply that is not whole by now must not look whole.
  void release() {
    if (!response.ended() && !response.closed() && response.getStatusCode() != 101) {
      ignore(response.headWritten() ? response.reset() : response.setStatusCode(500).end());
    }
    body.close();
  }

  /// Nothing is left to do about a client that left before the last bytes.
  private static void ignore(Future<Void> lastWrite) {
    lastWrite.onFailure(_ -> {});
  }
}
