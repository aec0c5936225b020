package kemudi.model.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.meta.Status;
import kemudi.model.http.HttpCaller;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.model.object.ResourceType;
import kemudi.model.pki.Identity;
import org.jspecify.annotations.Nullable;

/// A [Client] that reaches a server over HTTP/2, with all its requests and watches on one
/// connection.
public final class RemoteClient implements Client, AutoCloseable {
  private static final String JSON = "application/json";
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  /// A watch gets a bookmark every minute, so one that is silent for longer has lost its server.
  private static final Duration WATCH_SILENCE = Duration.ofSeconds(150);

  private final URI server;
  private final HttpCaller http;
  private final String userAgent;
  private final UnaryOperator<RequestOptions> finish;

  /// The user agent up to its first slash is also the field manager of what this client writes.
  public RemoteClient(Vertx vertx, URI server, Identity identity, String userAgent) {
    this(server, HttpCaller.secure(vertx, identity), userAgent, request -> request);
  }

  /// For a login that is more than a certificate: `finish` adds to each request, a token for one.
  public RemoteClient(
      URI server, HttpCaller http, String userAgent, UnaryOperator<RequestOptions> finish) {
    this.server = server;
    this.http = http;
    this.finish = finish;
    this.userAgent = userAgent;
  }

  /// Gets a path that is no resource, such as `/version` or a pod's log, for the caller to close.
  public InputStream open(String path) {
    return request(HttpMethod.GET, path, Map.of(), null, PATIENCE).body();
  }

  /// Gets a body that may be silent for long, such as a followed log, for the caller to close.
  public InputStream open(Call call, Duration patience) {
    return request(HttpMethod.GET, target(call), Map.of(), null, patience).body();
  }

  /// Posts bytes to a subresource as they are read, and returns the reply's body.
  public JsonObject upload(Call call, InputStream body, Duration patience) {
    RequestOptions options = options(HttpMethod.POST, target(call));
    try (InputStream reply = accepted(http.upload(options, body, patience)).body()) {
      return JsonReader.readObject(reply.readAllBytes());
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  @Override
  public JsonObject send(Call call) {
    try (InputStream body = request(call, PATIENCE).body()) {
      return JsonReader.readObject(body.readAllBytes());
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  @Override
  public Watch watch(Call call) {
    BufferedReader lines =
        new BufferedReader(
            new InputStreamReader(
                request(call.withParameter("watch", "true"), WATCH_SILENCE).body(), UTF_8));
    return new Watch() {
      @Override
      public @Nullable WatchEvent next() throws InterruptedException {
        try {
          String line = lines.readLine();
          return line == null ? null : event(JsonReader.readObject(line));
        } catch (IOException e) {
          if (Thread.interrupted()) {
            throw new InterruptedException();
          }
          throw unreachable(e);
        }
      }

      @Override
      public void close() {
        try {
          lines.close();
        } catch (IOException e) {
          throw unreachable(e);
        }
      }
    };
  }

  private static WatchEvent event(JsonObject frame) {
    if (frame.string("type").equals("ERROR")) {
      throw new ApiException(new Status(frame.object("object")));
    }
    return new WatchEvent(WatchEvent.Type.valueOf(frame.string("type")), frame.object("object"));
  }

  private HttpCaller.Reply request(Call call, Duration patience) {
    HttpMethod method =
        switch (call.verb()) {
          case GET, LIST, WATCH -> HttpMethod.GET;
          case CREATE -> HttpMethod.POST;
          case UPDATE -> HttpMethod.PUT;
          case PATCH -> HttpMethod.PATCH;
          case DELETE, DELETECOLLECTION -> HttpMethod.DELETE;
        };
    String metadata =
        ";g=meta.k8s.io;v=v1;as=PartialObjectMetadata" + (call.verb() == Verb.LIST ? "List" : "");
    Map<String, String> headers =
        Map.of(
            "Accept",
            call.metadataOnly() ? JSON + metadata : JSON,
            "Content-Type",
            call.patchType() == null ? JSON : call.patchType().contentType());
    return request(
        method,
        target(call),
        headers,
        call.body() == null ? null : JsonWriter.bytes(call.body()),
        patience);
  }

  private HttpCaller.Reply request(
      HttpMethod method,
      String target,
      Map<String, String> headers,
      byte @Nullable [] body,
      Duration patience) {
    RequestOptions options = options(method, target);
    headers.forEach(options::putHeader);
    try {
      return accepted(http.call(options, body, patience));
    } catch (IOException e) {
      throw unreachable(e);
    }
  }

  private RequestOptions options(HttpMethod method, String target) {
    return finish.apply(
        new RequestOptions()
            .setMethod(method)
            .setAbsoluteURI(server.resolve(target).toString())
            .putHeader("User-Agent", userAgent));
  }

  private static HttpCaller.Reply accepted(HttpCaller.Reply reply) throws IOException {
    if (reply.status() >= 300) {
      try (InputStream refusal = reply.body()) {
        throw refusal(reply.status(), refusal.readNBytes(1 << 20));
      }
    }
    return reply;
  }

  private static ApiException refusal(int code, byte[] body) {
    try {
      return new ApiException(new Status(JsonReader.readObject(body)).withCode(code));
    } catch (MalformedException _) {
      return ApiException.of(code, "", new String(body, UTF_8).strip());
    }
  }

  private static String target(Call call) {
    ResourceType<?> type = call.type();
    String namespace = call.key().namespace();
    String path =
        Stream.concat(
                Stream.of(
                    namespace.isEmpty() ? "" : "namespaces",
                    namespace,
                    type.resource(),
                    call.key().name()),
                Stream.of(call.subresource().split("/")))
            .filter(segment -> !segment.isEmpty())
            .map(RemoteClient::escaped)
            .collect(
                joining(
                    "/",
                    (type.group().isEmpty() ? "/api/" : "/apis/") + type.apiVersion() + "/",
                    ""));
    String query =
        call.parameters().entrySet().stream()
            .map(each -> each.getKey() + "=" + escaped(each.getValue()))
            .collect(joining("&"));
    return query.isEmpty() ? path : path + "?" + query;
  }

  private static String escaped(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  private ApiException unreachable(IOException cause) {
    return ApiException.unavailable(
        "the server at " + server + " did not answer: " + cause.getMessage(), cause);
  }

  @Override
  public void close() {
    http.close();
  }
}
