package kemudi.e2e.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import kemudi.e2e.harness.Browser;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.Pod;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.ExtendWith;

/// What only a real browser and a real node can show about the dashboard's server side.
@ExtendWith(Clusters.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class BrowserGuardsTest {
  private static final String PAGE = "<title>served</title><script>document.title = 'ran'</script>";

  /// Defines `call` and `shell`, as the page would use the server.
  private static final String SIGN_IN =
      """
      return (async () => {
        const post = {method: 'POST', body: JSON.stringify({code: arguments[0]})};
        const {secret} = await (await fetch('/dashboard/-/session', post)).json();
        window.call = async (path, method) =>
          (await fetch('/dashboard/-/' + path, {method, headers: {'X-Kemudi-Secret': secret}})).text();
        window.shell = (pod, offered = secret) => new Promise(done => {
          const socket = new WebSocket(
            `wss://${location.host}/dashboard/-/k8s${pod}/exec?stdin=1&stdout=1&command=sh&command=-c&command=echo+hello%3Bcat`,
            ['v5.channel.k8s.io', 'secret.kemudi.' + offered]);
          socket.onmessage = async event => {
            const text = (await event.data.text()).slice(1).trim();
            if (text) done(text);
          };
          socket.onclose = () => { window.closed_ = true; done('refused'); };
        });
      })();
      """;

  private Host server;
  private Kubectl kubectl;
  private Browser browser;
  private String origin;
  private String pod;

  @BeforeAll
  void deploy(Cluster cluster) {
    server = cluster.server();
    origin = "https://" + server.address() + ":6443";
    kubectl = cluster.kubectl().inNewNamespace();
    kubectl.apply(Cluster.webApp("web", 1));
    kubectl.awaitRollout("deployment/web");
    String name = kubectl.list(Pod.TYPE, "app=web").getFirst().name();
    kubectl.exec(name, "sh", "-c", "echo \"$0\" >/tmp/page.html", PAGE).output();
    pod = "/api/v1/namespaces/" + kubectl.namespace() + "/pods/" + name;
    browser = new Browser(cluster.outside());
  }

  @AfterAll
  void clear() {
    try (var _ = browser) {
      kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
    }
  }

  private void signIn() {
    String link = server.kemudi("dashboard").output();
    assertThat(link).startsWith(origin + "/dashboard/#code=");
    browser.open(origin + "/dashboard/");
    browser.script(SIGN_IN, link.replaceFirst(".*=", ""));
  }

  private Json call(String path) {
    return JsonReader.read((String) browser.script("return call(arguments[0])", path));
  }

  @Test
  void theCommandPrintsTheFingerprintThatABrowserSees() {
    String shown =
        server
            .sh(
                "openssl s_client -connect 127.0.0.1:6443 </dev/null | openssl x509 -noout -fingerprint -sha256")
            .output();
    assertThat(server.kemudi("dashboard").err()).contains(shown.replaceFirst(".*=", ""));
  }

  @Test
  void aTerminalNeedsTheSecretAndEndsAtSignOut() {
    signIn();
    assertThat(browser.script("return shell(arguments[0], 'guess')", pod)).isEqualTo("refused");
    assertThat(browser.script("closed_ = false; return shell(arguments[0])", pod))
        .isEqualTo("hello");
    assertThat(browser.script("return closed_")).isEqualTo(false);
    browser.script("return call('session', 'DELETE')");
    browser.eventually(() -> assertThat(browser.script("return closed_")).isEqualTo(true));
  }

  @Test
  void thePageTakesNoMarkupAndNoInlineScript() {
    signIn();
    assertThat(
            browser.script(
                """
                return [
                  () => document.body.innerHTML = '<b>x</b>',
                  () => document.createElement('script').textContent = 'alert(1)',
                ].map(attempt => { try { attempt(); return 'allowed'; } catch (e) { return e.name; } });
                """))
        .isEqualTo(List.of("TypeError", "TypeError"));
    browser.eventually(
        () -> assertThat(browser.problems()).anyMatch(each -> each.contains("TrustedHTML")));
  }

  @Test
  void aPodsPageGetsNeitherScriptsNorTheDashboardsOrigin() {
    kubectl.run(
        "create",
        "rolebinding",
        "proxy",
        "--clusterrole=edit",
        "--serviceaccount=" + kubectl.namespace() + ":default");
    browser.driver().executeCdpCommand("Network.enable", Map.of());
    sendAlways(Map.of("Authorization", "Bearer " + kubectl.run("create", "token", "default")));
    try {
      browser.open(origin + pod + ":8080/proxy/page.html");
      assertThat(browser.driver().getTitle()).isEqualTo("served");
      assertThat(browser.script("return window.origin")).isEqualTo("null");
    } finally {
      sendAlways(Map.of());
    }
  }

  private void sendAlways(Map<String, String> headers) {
    browser.driver().executeCdpCommand("Network.setExtraHTTPHeaders", Map.of("headers", headers));
  }

  @Test
  void doctorProbesAndTheNodeAndTheRegistryReport() {
    signIn();
    String namespace = kubectl.namespace();
    browser.eventually(
        () -> {
          JsonObject walk = (JsonObject) call("doctor?target=service/web&namespace=" + namespace);
          assertThat(walk.without("trails")).hasToString("{\"findings\":[],\"unchecked\":[]}");
        });
    browser.eventually(
        () -> {
          JsonObject overview = (JsonObject) call("overview?namespace=" + namespace);
          assertThat(overview.array("nodes").objects().getFirst().object("memory").integer("used"))
              .isPositive();
          server.fetch(
              overview.array("apps").objects().getFirst().array("urls").strings().getFirst());
        });
    assertThat(((JsonArray) call("registry")).objects())
        .filteredOn(repository -> repository.string("name").equals("busybox"))
        .singleElement()
        .asString()
        .contains(namespace);
  }
}
