package kemudi.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import io.vertx.core.net.SocketAddress;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kemudi.model.api.admissionregistration.ServiceReference;
import kemudi.model.api.admissionregistration.WebhookClientConfig;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.Stopped;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Pem;
import kemudi.server.context.ServerContext;
import kemudi.server.services.ServiceResolver;

/// Posts reviews to webhooks, and keeps the connections. It speaks HTTP/1.1, so that concurrent
/// calls do not queue on one connection.
public final class WebhookCaller implements AutoCloseable {
  /// A conversion answers with a whole list of objects.
  private static final int LARGEST_REPLY = 64 << 20;

  private static final int LONGEST_COMPLAINT = 1024;

  /// Far longer than any call, so that a client is never closed under one.
  private static final Duration UNUSED = Duration.ofMinutes(10);

  private record Kept(HttpCaller http, Duration lastUsed) {}

  private final Vertx vertx;
  private final Timers timers;
  private final ServiceResolver resolver;
  private final Map<String, Kept> byBundle = new HashMap<>();

  public WebhookCaller(ServerContext context) {
    this.vertx = context.vertx();
    this.timers = context.timers();
    this.resolver = new ServiceResolver(context);
  }

  /// Sends a review to where a valid `clientConfig` points, and returns the reply, all within the
  /// timeout. A failure's message reads as upstream's, such as `Post "https://…": context deadline
  /// exceeded`.
  public JsonObject call(JsonObject clientConfig, JsonObject review, Duration timeout)
      throws IOException {
    WebhookClientConfig config = new WebhookClientConfig(clientConfig);
    String url = urlOf(config) + "?timeout=" + timeout.toSeconds() + "s";
    String failed = "Post \"" + url + "\": ";
    FutureTask<JsonObject> exchange =
        new FutureTask<>(() -> post(config, url, review, timeout.plusSeconds(1)));
    Thread.startVirtualThread(exchange);
    try {
      return exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
    } catch (TimeoutException e) {
      throw new IOException(failed + "context deadline exceeded", e);
    } catch (ExecutionException e) {
      throw new IOException(failed + explain(Objects.requireNonNullElse(e.getCause(), e)), e);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    } finally {
      exchange.cancel(true);
    }
  }

  private JsonObject post(
      WebhookClientConfig config, String url, JsonObject review, Duration patience)
      throws IOException {
    RequestOptions request =
        new RequestOptions()
            .setMethod(HttpMethod.POST)
            .setAbsoluteURI(url)
            .putHeader("Content-Type", "application/json")
            .putHeader("Accept", "application/json, */*")
            .putHeader("User-Agent", "kube-apiserver-admission");
    ServiceReference service = config.service();
    if (service != null) {
      ServiceResolver.Address address =
          resolver.resolve(keyOf(service), service.portOr(ClientConfigs.HTTPS_PORT));
      request.setServer(SocketAddress.inetSocketAddress(address.port(), address.host()));
    }
    HttpCaller.Reply reply =
        trusting(new String(config.caBundle(), UTF_8))
            .call(request, JsonWriter.bytes(review), patience);
    try (InputStream body = reply.body()) {
      if (reply.status() < 200 || reply.status() > 206) {
        String complaint = new String(body.readNBytes(LONGEST_COMPLAINT), UTF_8).strip();
        throw new IOException(
            "the webhook answered with status " + reply.status() + ": " + complaint);
      }
      byte[] bytes = body.readNBytes(LARGEST_REPLY + 1);
      if (bytes.length > LARGEST_REPLY) {
        throw new IOException("the reply is larger than " + (LARGEST_REPLY >> 20) + " MiB");
      }
      return JsonReader.readObject(bytes);
    }
  }

  /// With no bundle, the machine's own authorities are trusted.
  private synchronized HttpCaller trusting(String bundle) {
    Duration now = timers.elapsed();
    Kept kept = byBundle.get(bundle);
    if (kept == null) {
      closeUnused(now);
    }
    HttpCaller http = kept == null ? new HttpCaller(vertx, options(bundle)) : kept.http();
    byBundle.put(bundle, new Kept(http, now));
    return http;
  }

  private void closeUnused(Duration now) {
    for (Iterator<Kept> all = byBundle.values().iterator(); all.hasNext(); ) {
      Kept kept = all.next();
      if (now.minus(kept.lastUsed()).compareTo(UNUSED) > 0) {
        all.remove();
        Thread.startVirtualThread(kept.http()::close);
      }
    }
  }

  private static HttpClientOptions options(String bundle) {
    HttpClientOptions options =
        new HttpClientOptions()
            .setTcpKeepAlive(true)
            .setForceSni(true)
            .setSslEngineOptions(Tls.engine());
    if (bundle.isEmpty()) {
      return options;
    }
    try {
      Pem.certificate(bundle);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "unable to load root certificates: caBundle is not PEM", e);
    }
    return options.setTrustOptions(Tls.trust(bundle));
  }

  private static String urlOf(WebhookClientConfig config) {
    ServiceReference service = config.service();
    if (service == null) {
      String url = config.urlOr("").replaceFirst("[?#]+$", "");
      return url.indexOf('/', "https://".length()) < 0 ? url + "/" : url;
    }
    String path = service.pathOr("");
    return "https://"
        + ServiceResolver.hostName(keyOf(service))
        + ":"
        + service.portOr(ClientConfigs.HTTPS_PORT)
        + (path.isEmpty() ? "/" : path);
  }

  private static ObjectKey keyOf(ServiceReference service) {
    return new ObjectKey(service.namespace(), service.name());
  }

  /// A failed handshake says why only in its innermost cause.
  private static String explain(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String outer = Objects.toString(failure.getMessage(), failure.toString());
    String inner = Objects.toString(root.getMessage(), "");
    return outer.contains(inner) ? outer : outer + ": " + inner;
  }

  @Override
  public synchronized void close() {
    byBundle.values().forEach(kept -> kept.http().close());
    byBundle.clear();
  }
}
