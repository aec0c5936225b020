package kemudi.node.ingress.haproxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static kemudi.node.ingress.haproxy.Rig.route;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import kemudi.model.FreePorts;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Pem;
import kemudi.node.ingress.plan.Members.Member;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HaproxyTest {
  @TempDir Path folder;
  @AutoClose Rig rig;

  @BeforeEach
  void makeRig() {
    rig = new Rig(folder);
  }

  @Test
  void hostsAndPathsLeadToTheirSitesAndPagesNameTheMissingHop() throws IOException {
    rig.load(
        List.of(
            route("root", "", "host: a.test"),
            route("api", "", "host: a.test, path: /api/"),
            route("only", "", "host: b.test, path: /only"),
            route("wild", "", "host: x.w.test, wildcardPolicy: Subdomain")));
    for (String name : List.of("root", "api", "wild")) {
      rig.proxy.setMembers(rig.members(name, rig.pod(name)));
    }
    Map<String, String> wanted =
        Map.of(
            "A.test.:80/", "root",
            "a.test/api", "api",
            "a.test//%61pi/x?y", "api",
            "a.test/apis", "root",
            "a.test/x/%2e./api", "400 The path",
            "any.w.test/", "wild",
            "two.deep.w.test/", "404 No Ingress or Route has this host",
            "b.test/", "404 This host is known",
            "b.test/only", "503 The Service of this site does not exist");
    wanted.forEach((url, start) -> assertThat(rig.curl("http://" + url)).as(url).startsWith(start));
    await()
        .untilAsserted(
            () ->
                assertThat(rig.haproxy.log())
                    .content()
                    .contains("127.0.0.1 \"a.test\" GET \"//%61pi/x\" 200"));
  }

  @Test
  void noTextOfAnObjectAltersTheConfiguration() throws IOException {
    List<String> texts =
        List.of(
            "\n  bind :1",
            " }",
            "\"",
            "'",
            "#",
            "\\",
            "${HOME}",
            "%[env(HOME)]",
            ";help",
            "\r\0",
            "é",
            "%",
            "x".repeat(2000));
    List<Route> routes = new ArrayList<>(List.of(route("good", "", "host: good.test")));
    for (String text : texts) {
      int i = routes.size();
      Route plain =
          route("r" + i, "", "host: h" + i + ".test").editSpec(spec -> spec.withPath("/" + text));
      routes.add(
          plain.editMetadata(
              metadata ->
                  metadata
                      .putInAnnotations("kemudi/timeout", "1" + text)
                      .putInAnnotations("kemudi/body-limit", "1" + text)));
      routes.add(
          route("g" + i, "", "host: g.test, path: /" + i)
              .editMetadata(
                  metadata -> metadata.putInAnnotations("kemudi/allow-list", "127.0.0.1 " + text)));
      routes.add(
          route("t" + i, "", "host: t" + i + ".test, tls: {termination: reencrypt}")
              .editSpec(spec -> spec.editTls(tls -> tls.withDestinationCACertificate(text))));
    }
    rig.load(routes, rig.pod("pod"));
    assertThat(rig.curl("http://good.test/")).startsWith("pod");
    assertThat(rig.curl("http://h1.test/%0A%20%20bind%20:1")).startsWith("pod");
    assertThat(rig.curl("http://g.test/1"))
        .startsWith("503 The Ingress or Route of this path is not served");
    assertThat(rig.curl("https://t1.test/", "-k")).startsWith("503 The destination CA");
    assertThat(rig.haproxy.folder().resolve(Configuration.MAIN))
        .content()
        .doesNotContain("HOME", "bind :1", "help", "é");
  }

  @Test
  void aBadKeyOrCertificateIsFoundAmongGoodOnes() throws IOException {
    String good = PemText.identity("Bag Attributes\r\n" + rig.pem("a.test").replace("\n", "\r\n"));
    String other = rig.pem("b.test");
    String mismatched =
        PemText.identity(
            PemText.authority(good) + other.substring(other.lastIndexOf("-----BEGIN")));
    String noise = Pem.block("CERTIFICATE", new byte[30]);
    List<String> texts =
        List.of(
            mismatched, good, PemText.authority(good), noise, other, PemText.identity("nothing"));
    assertThat(new PemCheck(rig.haproxy, PemCheck.Use.IDENTITY).usable(texts))
        .containsExactlyInAnyOrder(good, other);
    assertThat(
            new PemCheck(rig.haproxy, PemCheck.Use.AUTHORITY)
                .usable(List.of(noise, rig.authority.pem())))
        .containsExactly(rig.authority.pem());
  }

  @Test
  void eachKindOfTlsIsChosenByName() throws IOException {
    Stream.of("edge.test", "re.test", "moved.test")
        .forEach(host -> rig.certificates.put(host, rig.pem(host)));
    rig.load(
        List.of(
            route("edge", "", "host: edge.test, tls: {termination: edge}"),
            route(
                "moved",
                "",
                "host: moved.test, tls: {termination: edge, insecureEdgeTerminationPolicy: Redirect}"),
            route("again", "", "host: re.test, tls: {termination: reencrypt}"),
            route("through", "", "host: pass.test, tls: {termination: passthrough}")));
    rig.proxy.setMembers(rig.members("edge", rig.pod("edge")));
    rig.proxy.setMembers(rig.members("again", rig.securePod("again", "web.a.svc")));
    rig.proxy.setMembers(rig.members("through", rig.securePod("through", "pass.test")));

    assertThat(rig.curl("https://edge.test/", "-i"))
        .startsWith("HTTP/2 200")
        .contains("x-forwarded-proto=https", "x-forwarded-for=127.0.0.1");
    assertThat(rig.curl("http://edge.test/")).startsWith("404 This site is served only over HTTPS");
    assertThat(rig.curl("http://moved.test/a?b", "-i")).contains("308", "https://moved.test/a?b");
    assertThat(rig.curl("https://re.test/")).startsWith("again");
    assertThat(rig.curl("https://pass.test/")).startsWith("through").doesNotContain("forwarded");
    assertThat(rig.curl("https://default.test/")).startsWith("404");
    assertThat(rig.curl("https://edge.test/", "-H", "Host: pass.test")).startsWith("421");

    rig.proxy.setMembers(rig.members("again", rig.securePod("impostor", "web.other.svc")));
    assertThat(rig.curl("https://re.test/")).startsWith("503");
  }

  @Test
  void aCallerCannotForgeWhereItCameFrom() throws IOException {
    rig.load(
        List.of(
            route("open", "kemudi/allow-list: '10.0.0.0/8, 127.0.0.1,::/0'", "host: a.test"),
            route("admin", "kemudi/allow-list: 10.0.0.0/8", "host: a.test, path: /admin"),
            route(
                "through",
                "kemudi/deny-list: 127.0.0.0/8",
                "host: pass.test, tls: {termination: passthrough}")),
        rig.pod("pod"));
    rig.proxy.setMembers(rig.members("through", rig.securePod("through", "pass.test")));
    String[] forged =
        Stream.of(
                "X-Forwarded-For",
                "X_Forwarded_For",
                "x-real-ip",
                "Forwarded",
                "X-Forwarded-Proto",
                "X-Forwarded-Host",
                "X-Forwarded-Ssl")
            .flatMap(name -> Stream.of("-H", name + ": 10.6.6.6"))
            .toArray(String[]::new);
    assertThat(rig.curl("http://a.test/", forged))
        .contains("x-forwarded-for=127.0.0.1", "x-forwarded-host=a.test")
        .doesNotContain("10.6.6.6");
    assertThat(rig.curl("http://a.test/%61dmin", forged)).startsWith("403");
    assertThat(rig.curl("https://pass.test/")).isEqualTo("000");
  }

  @Test
  void bodiesAndSilenceHaveLimits() throws IOException {
    rig.load(
        List.of(
            route("small", "kemudi/body-limit: 100k", "host: a.test"),
            route("quick", "kemudi/timeout: 200ms", "host: b.test")),
        rig.pod("pod"));
    String most = "x".repeat(102400);
    assertThat(rig.curlWith(most, "http://a.test/up", "--data-binary", "@-"))
        .startsWith("pod HTTP_1_1 102400");
    assertThat(rig.curlWith(most + "x", "http://a.test/up", "--data-binary", "@-"))
        .startsWith("413 The body");
    assertThat(rig.curlWith(most, "http://a.test/up", "-T", "-", "-HExpect:"))
        .startsWith("pod HTTP_1_1 102400");
    assertThat(rig.curlWith(most + "x", "http://a.test/up", "-T", "-", "-HExpect:"))
        .isEqualTo("000");
    assertThat(rig.curl("http://b.test/silent")).startsWith("504");
  }

  @Test
  void streamsAndWebSocketsFlowAndOutlastAReload() throws Exception {
    Member pod = rig.pod("pod");
    List<Route> routes =
        List.of(
            route("web", "", "host: 127.0.0.1"),
            route("grpc", "kemudi/backend-protocol: GRPC", "host: h2.test"));
    rig.load(routes, pod);
    assertThat(rig.curl("http://h2.test/")).startsWith("pod HTTP_2");
    try (Socket caller = call()) {
      assertThat(get(caller, "/stream", "first")).contains("chunked");
    }
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    WebSocket.Listener listener =
        new WebSocket.Listener() {
          @Override
          public CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean last) {
            heard.add(text.toString());
            return null;
          }
        };
    try (HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
      WebSocket socket =
          client
              .newWebSocketBuilder()
              .buildAsync(URI.create("ws://127.0.0.1:" + rig.at.http() + "/"), listener)
              .get();
      try {
        rig.load(routes, pod);
        socket.sendText("hello", true).get();
        assertThat(heard.poll(20, TimeUnit.SECONDS)).isEqualTo("pod hello");
      } finally {
        socket.abort();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "https"})
  void aConnectionFromBeforeAReloadFollowsTheEndpoints(String scheme) throws Exception {
    Member old = rig.pod("old");
    List<Route> routes = List.of(route("web", "", "host: 127.0.0.1"));
    rig.load(routes, old);
    try (Socket caller = scheme.equals("http") ? call() : rig.callSecurely()) {
      assertThat(get(caller, "/", "forwarded=")).contains("old HTTP");
      rig.load(routes, old);
      await()
          .untilAsserted(
              () -> assertThat(rig.haproxy.log()).content().contains("Proxy web stopped"));
      rig.proxy.setMembers(rig.members("", rig.pod("new")));
      assertThat(get(caller, "/", "forwarded="))
          .contains("new HTTP", "x-forwarded-port=" + caller.getPort())
          .endsWith("x-forwarded-proto=" + scheme);
    }
  }

  @Test
  void aDeadPodIsPassedOverAndOneThatLeftCanReturn() throws IOException {
    Member old = rig.pod("old");
    rig.load(List.of(route("web", "", "host: 127.0.0.1")), old);
    rig.proxy.setMembers(rig.members("", rig.pod("new")));
    rig.proxy.setMembers(rig.members("", old, new Member(IpAddress.LOOPBACK, FreePorts.next())));
    rig.proxy.sweep();
    assertThat(rig.proxy.isInStep()).isTrue();
    for (int i = 0; i < 4; i++) {
      assertThat(rig.curl("http://127.0.0.1/", "-d", "x")).startsWith("old");
    }
  }

  @Test
  void aRefusedReloadSaysWhyAndLeavesTheSitesUp() throws IOException {
    List<Route> routes = List.of(route("web", "", "host: a.test"));
    rig.load(routes, rig.pod("pod"));
    rig.certificates.put("a.test", "no certificate");
    assertThatThrownBy(() -> rig.load(routes))
        .hasMessageContaining("HAProxy did not load")
        .hasMessageContaining("unable to load certificate");
    assertThat(rig.curl("http://a.test/")).startsWith("pod");
    rig.certificates.remove("a.test");
    rig.load(routes, rig.pod("next"));
    assertThat(rig.curl("http://a.test/")).startsWith("next");
  }

  private Socket call() throws IOException {
    Socket caller = new Socket(IpAddress.LOOPBACK.inet(), rig.at.http());
    caller.setSoTimeout(20_000);
    return caller;
  }

  /// Sends a request, and reads up to the line that starts with a word.
  private static String get(Socket caller, String path, String last) throws IOException {
    caller
        .getOutputStream()
        .write(("GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n").getBytes(UTF_8));
    return new BufferedReader(new InputStreamReader(caller.getInputStream(), UTF_8))
        .lines()
        .takeWhile(line -> !line.startsWith(last))
        .collect(joining("\n"));
  }
}
