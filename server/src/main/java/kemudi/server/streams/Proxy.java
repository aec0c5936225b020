package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Locale;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.client.ApiException;
import kemudi.model.client.Verb;
import kemudi.model.http.Exchange;
import kemudi.model.http.Upgrades;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.server.relay.Relay;
import kemudi.server.rules.Subresource;

/// The `proxy` subresource of pods, Services or nodes.
record Proxy<T extends Resource<T>>(
    ResourceType<T> type, BiFunction<T, ProxyName, ProxyTargets.Target> locator)
    implements Subresource.Connector<T> {
  /// For the reply, and for each piece of it: a pod may serve a stream of rare events.
  private static final Duration PATIENCE = Duration.ofHours(2);

  Subresource<T> subresource() {
    return new Subresource.Connection<>(
        "proxy",
        type.kind() + "ProxyOptions",
        Set.of(Verb.CREATE, Verb.DELETE, Verb.GET, Verb.PATCH, Verb.UPDATE),
        this);
  }

  @Override
  public String objectName(String segment) {
    return parse(segment).name();
  }

  private ProxyName parse(String segment) {
    return ProxyName.parse(type.kind().toLowerCase(Locale.ROOT), segment);
  }

  @Override
  public void connect(T object, Exchange exchange) throws IOException {
    // The rest of the path goes on as it came, with its escapes and slashes.
    Matcher url =
        Pattern.compile(
                "((?:/+[^/]+){%d}/+([^/]+)/+[^/]+)(.*)".formatted(type.namespaced() ? 5 : 3))
            .matcher(exchange.path());
    if (!url.matches()) {
      throw ApiException.noSuchPath();
    }
    String prefix = url.group(1).replaceAll("/+", "/");
    String path = url.group(3);
    ProxyTargets.Target target =
        locator.apply(object, parse(URLDecoder.decode(url.group(2), UTF_8)));
    Relay relay = new Relay(exchange, new ProxyLinks(prefix, target.origin())::rewrite);
    if (path.isEmpty()
        && Set.of("GET", "HEAD").contains(exchange.method())
        && !Upgrades.isAskedFor(exchange)) {
      // Without the slash, a page's relative links would lead out of the proxy.
      exchange.addHeader("Location", relay.withQuery(prefix + "/")).send(301);
    } else {
      pass(relay, target, relay.withQuery(path.isEmpty() ? "/" : path), prefix + path);
    }
  }

  private static void pass(Relay relay, ProxyTargets.Target target, String uri, String outerPath)
      throws IOException {
    Exchange exchange = relay.exchange();
    URI origin = target.origin();
    MultiMap headers =
        relay
            .headers()
            .set("X-Forwarded-Uri", outerPath)
            .set("X-Forwarded-Host", String.valueOf(exchange.raw().authority()))
            .set("X-Forwarded-Proto", "https");
    if (Upgrades.isAskedFor(exchange)) {
      relay.upgrade(
          () -> target.dialer().connect(origin), uri, headers.add("Host", origin.getAuthority()));
      return;
    }
    if (exchange.header("Accept").contains("text/html")) {
      headers.remove("Accept-Encoding"); // the links in a compressed page could not be rewritten
    }
    exchange.headers("Content-Length").forEach(length -> headers.set("Content-Length", length));
    RequestOptions request =
        new RequestOptions()
            .setAbsoluteURI(origin.toString())
            .setURI(uri)
            .setMethod(exchange.raw().method())
            .setHeaders(headers);
    exchange.onDisconnect(Thread.currentThread()::interrupt);
    relay.call(() -> target.dialer().http().upload(request, exchange.body(), PATIENCE));
  }
}
