package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import kemudi.model.api.core.Pod;
import kemudi.model.http.Duplex;
import kemudi.model.http.EventLoops;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.HttpListener;
import kemudi.model.http.Upgrades;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// A proxy in front of a server on loopback, where no real one would go.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ProxyTest {
  private static final List<String> BROWSER_STATE =
      List.of(
          "Set-Cookie", "Service-Worker-Allowed", "Clear-Site-Data", "Strict-Transport-Security");
  private static final String PREFIX = "/api/v1/namespaces/shop/pods/web:80/proxy";
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final EventLoops loops = parts.own(new EventLoops());
  private final Dialer dialer = parts.own(new Dialer(loops.vertx(), HttpClientOptions::new));
  private URI front;

  @BeforeAll
  void start() {
    var target = new ProxyTargets.Target(listen(ProxyTest::backend), dialer);
    Proxy<Pod> proxy = new Proxy<>(Pod.TYPE, (_, _) -> target);
    front = listen(exchange -> proxy.connect(Pod.EMPTY, exchange));
  }

  private URI listen(HttpListener.Handler handler) {
    var listener =
        new HttpListener(
            "a test", loops.vertx(), HttpListener.plain(IpAddress.LOOPBACK, 0), handler);
    return URI.create("http://127.0.0.1:" + parts.start(listener).port());
  }

  private static void backend(Exchange exchange) throws IOException {
    switch (exchange.path()) {
      case "/moved" -> exchange.addHeader("Location", exchange.header("To")).send(302);
      case "/greedy" -> {
        BROWSER_STATE.forEach(name -> exchange.addHeader(name, "a=b"));
        exchange.addHeader("Content-Security-Policy", "sandbox allow-scripts allow-same-origin");
        exchange.send(200, "text/html", exchange.header("Cookie").getBytes(UTF_8));
      }
      case "/echo" ->
          exchange.send(200, exchange.header("Content-Type"), exchange.body().readAllBytes());
      case "/socket" -> {
        MultiMap headers = MultiMap.caseInsensitiveMultiMap().add("Upgrade", "echo");
        try (Duplex wire = Duplex.of(Upgrades.accept(exchange, headers), Buffer.buffer())) {
          wire.out().write(wire.in().readNBytes(4));
          wire.out().flush();
        }
      }
      default -> {
        String seen =
            exchange.method() + " " + exchange.raw().uri() + "\n" + exchange.raw().headers();
        exchange.send(200, "text/plain", seen.getBytes(UTF_8));
      }
    }
  }

  private HttpCaller.Reply call(
      String method, String path, String body, Map<String, String> headers) throws IOException {
    return dialer
        .http()
        .call(
            HttpMethod.valueOf(method),
            URI.create(front + PREFIX + path),
            headers,
            body == null ? null : body.getBytes(UTF_8),
            PATIENCE);
  }

  private static String text(HttpCaller.Reply reply) throws IOException {
    return new String(reply.body().readAllBytes(), UTF_8);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"})
  void passesTheRequestOnWithoutItsCredentials(String method) throws IOException {
    Map<String, String> headers =
        Map.of(
            "Authorization",
            "Bearer secret",
            "Impersonate-User",
            "secret",
            "X-Remote-User",
            "secret",
            "Color",
            "red");
    assertThat(text(call(method, "/a%2Fb//c/?x=%20&x", null, headers)))
        .startsWith(method + " /a%2Fb//c/?x=%20&x\n")
        .contains("Color=red", "X-Forwarded-Uri=" + PREFIX + "/a%2Fb//c/")
        .doesNotContain("secret");
  }

  @Test
  void aPageIsSandboxedAndHasNoPartInWhatABrowserKeeps() throws IOException {
    HttpCaller.Reply page = call("GET", "/greedy", null, Map.of("Cookie", "session=secret"));
    assertThat(text(page)).isEmpty();
    assertThat(page.headers().getAll("Content-Security-Policy")).contains("sandbox allow-forms");
    assertThat(BROWSER_STATE).noneMatch(page.headers()::contains);
  }

  @Test
  void streamsABodyOfUnknownLength() throws IOException {
    byte[] body = new byte[5 << 20];
    new Random(1).nextBytes(body);
    RequestOptions request =
        new RequestOptions().setMethod(HttpMethod.PUT).setAbsoluteURI(front + PREFIX + "/echo");
    assertThat(dialer.http().upload(request, new ByteArrayInputStream(body), PATIENCE).body())
        .hasBinaryContent(body);
  }

  @ParameterizedTest
  @CsvSource({
    "/login?x=1, PREFIX/login?x=1",
    "next, next",
    "http://example.invalid/, http://example.invalid/"
  })
  void handsARedirectToTheClient(String to, String expected) throws IOException {
    HttpCaller.Reply reply = call("GET", "/moved", null, Map.of("To", to));
    assertThat(reply.status() + " " + reply.header("Location"))
        .isEqualTo("302 " + expected.replace("PREFIX", PREFIX));
  }

  @Test
  void addsTheSlashToItsRoot() throws IOException {
    HttpCaller.Reply reply = call("GET", "?a=b", null, Map.of());
    assertThat(reply.status() + " " + reply.header("Location"))
        .isEqualTo("301 " + PREFIX + "/?a=b");
  }

  @Test
  void rewritesTheLinksOfAPageAndNothingElse() throws IOException {
    String page =
        "é href=/x $1 <a href=\"%1$s/a\"><IMG alt=/b SRC='%1$s/$b'><a href=c><a href=//d/e><form action=%1$s/>";
    assertThat(text(call("POST", "/echo", page.formatted(""), Map.of("Content-Type", "text/html"))))
        .isEqualTo(page.formatted(PREFIX));
    assertThat(
            text(call("POST", "/echo", page.formatted(""), Map.of("Content-Type", "text/plain"))))
        .isEqualTo(page.formatted(""));
  }

  @Test
  void carriesAnUpgrade() throws IOException {
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Host", "api")
            .add("Connection", "Upgrade")
            .add("Upgrade", "echo");
    try (Duplex wire =
        Upgrades.demand(dialer.connect(front), "GET", PREFIX + "/socket", headers).wire()) {
      wire.out().write("ping".getBytes(UTF_8));
      wire.out().flush();
      assertThat(wire.in()).hasContent("ping");
    }
  }
}
