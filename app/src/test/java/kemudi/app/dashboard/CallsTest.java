package kemudi.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import kemudi.app.dashboard.Visited.Answer;
import kemudi.app.dashboard.Visited.Tab;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.apps.DeploymentConfig;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.client.ApiException;
import kemudi.model.client.PatchType;
import kemudi.model.client.Query;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.ResourceType;
import kemudi.model.settings.Setting;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the page is told, and what each user may do through it.
class CallsTest {
  private static final String WORKLOAD =
      """
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: web, image: "%s"}]}
      """;

  @TempDir static Path folder;
  private static Visited site;
  private static Tab root;
  private String namespace;

  @BeforeAll
  static void start() {
    site = new Visited(folder);
    root = site.asAdministrator();
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @BeforeEach
  void furnish() {
    namespace = site.server.newNamespace();
    eventually(() -> site.admin.get(ServiceAccount.TYPE, new ObjectKey(namespace, "default")));
  }

  private static void eventually(ThrowingRunnable assertions) {
    await()
        .atMost(Duration.ofSeconds(30))
        .ignoreExceptionsInstanceOf(ApiException.class)
        .untilAsserted(assertions);
  }

  private static JsonObject yaml(String text) {
    return YamlReader.readObject(text);
  }

  /// Returns the node port.
  private int deployWeb(String image) {
    site.create(Deployment.TYPE, namespace, WORKLOAD.formatted(image));
    eventually(() -> assertThat(site.admin.list(Pod.TYPE, Query.in(namespace)).items()).hasSize(1));
    return site.create(
            Service.TYPE,
            namespace,
            "{metadata: {name: front}, spec: {type: NodePort, selector: {app: web}, ports: [{port: 80}]}}")
        .spec()
        .ports()
        .getFirst()
        .nodePort();
  }

  @Test
  void anAppIsShownWithItsUrlsAndItsPath() {
    int port = deployWeb("web:1");
    site.create(Service.TYPE, namespace, "{metadata: {name: bare}, spec: {ports: [{port: 80}]}}");
    site.create(
        Ingress.TYPE,
        namespace,
        """
        metadata: {name: shop}
        spec:
          tls: [{hosts: [shop.example]}]
          rules:
          - host: shop.example
            http: {paths: [{path: /cart, pathType: Prefix, backend: {service: {name: front, port: {number: 80}}}}]}
          - host: "*.shop.example"
            http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: front, port: {number: 80}}}}]}
        """);
    site.create(
        Route.TYPE,
        namespace,
        "{metadata: {name: old}, spec: {host: old.example, to: {name: front}}}");

    Tab viewer = site.as("view", namespace);
    JsonObject overview = viewer.get("overview").object();
    assertThat(overview.array("apps").objects())
        .containsExactly(
            yaml(
                """
                {namespace: %s, name: web, kind: Deployment, ready: 0, wanted: 1, images: ["web:1"], services: [front],
                 urls: ["https://shop.example/cart", "http://old.example/", "http://127.0.0.1:%d/"]}
                """
                    .formatted(namespace, port)));
    assertThat(overview.array("hidden").strings()).containsExactly("nodes");

    JsonObject path = viewer.get("apps/" + namespace + "/deployment/web").object();
    assertThat(path.array("targets").strings())
        .containsExactly("ingress/shop", "route/old", "service/front", "deployment/web");
    assertThat(path.array("pods").objects())
        .singleElement()
        .extracting(pod -> pod.string("status"))
        .isEqualTo("Pending");
    assertThat(path.array("services").objects().getFirst().array("ports").strings())
        .containsExactly("80:" + port + "/TCP");
    assertThat(viewer.get("apps/default/deployment/web").status()).isEqualTo(403);
  }

  @Test
  void aNodeThatGivesNoReadingIsShownWithoutOne() {
    Node node =
        site.create(
            Node.TYPE,
            "",
            """
            metadata: {name: quiet}
            spec: {unschedulable: true, taints: [{key: a, effect: NoExecute}]}
            status: {capacity: {cpu: 1500m, memory: 1Ki}, conditions: [{type: Ready, status: Unknown}]}
            """);
    assertThat(root.get("overview").object().array("nodes").objects())
        .containsExactly(
            yaml(
                "{name: quiet, ready: false, address: '', pods: 0, cpu: {capacity: 1.5}, memory: {capacity: 1024}}"));
    site.admin.delete(node);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "&quick=true"})
  void doctorMarksTheBrokenHopForWhoeverMaySeeIt(String manner) {
    site.create(
        Service.TYPE,
        namespace,
        "{metadata: {name: lost}, spec: {selector: {app: nobody}, ports: [{port: 80}]}}");
    String call = "doctor?target=service/lost&namespace=" + namespace + manner;
    JsonObject found = site.as("view", namespace).get(call).object();
    JsonObject finding = found.array("findings").objects().getFirst();
    assertThat(finding.string("object")).isEqualTo("service/lost");
    assertThat(found.array("trails").objects().getFirst().array("steps").objects())
        .filteredOn(step -> step.string("mark").equals("broken"))
        .singleElement()
        .satisfies(step -> assertThat(step.array("findings").objects()).containsExactly(finding));

    Tab outsider = site.as("view", site.server.newNamespace());
    assertThat(outsider.get(call).object().array("findings")).isEmpty();
    assertThat(outsider.get("doctor?" + manner).body()).doesNotContain("lost");
    assertThat(root.get("doctor?" + manner).object().array("findings").objects()).contains(finding);
    assertThat(root.get("doctor?namespace=" + namespace + manner).body()).contains("service/lost");
    assertThat(root.get("doctor?namespace=kube-public" + manner).body())
        .doesNotContain("service/lost");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Deployment", "StatefulSet", "DaemonSet"})
  void undoGoesBackOneRevision(String kind) throws IOException {
    ResourceType<?> type =
        App.TYPES.stream().filter(each -> each.kind().equals(kind)).findFirst().orElseThrow();
    ObjectKey key = site.create(type, namespace, WORKLOAD.formatted("web:1")).key();
    String undo = "undo/" + namespace + "/" + kind + "/web";
    Tab editor = site.as("edit", namespace);
    assertThat(editor.call("POST", undo, null).refusal()).startsWith("400 web has no earlier");
    for (String image : List.of("web:2", "web:3")) {
      awaitObserved(type, key);
      site.admin.patch(type, key, PatchType.MERGE, yaml(WORKLOAD.formatted(image)));
    }
    awaitObserved(type, key);
    assertThat(site.as("view", namespace).call("POST", undo, null).status()).isEqualTo(403);
    assertThat(editor.call("POST", undo, null).object().integer("revision")).isEqualTo(2);
    assertThat(site.admin.get(type, key).json().at("spec", "template").toString())
        .contains("web:2")
        .doesNotContain("hash");
    eventually(
        () ->
            assertThat(site.deedsOf("edit-of-" + namespace))
                .contains("patch " + type.resource() + " 200"));
  }

  private static void awaitObserved(ResourceType<?> type, ObjectKey key) {
    eventually(
        () -> {
          JsonObject now = site.admin.get(type, key).json();
          assertThat(now.at("status", "observedGeneration"))
              .isEqualTo(now.at("metadata", "generation"));
        });
  }

  @Test
  void undoTakesADeploymentConfigBackToo() {
    String config = WORKLOAD.replace("{matchLabels: {app: web}}", "{app: web}\n  replicas: 0");
    ObjectKey key = site.create(DeploymentConfig.TYPE, namespace, config.formatted("web:1")).key();
    eventually(() -> site.admin.get(ReplicationController.TYPE, new ObjectKey(namespace, "web-1")));
    site.admin.patch(DeploymentConfig.TYPE, key, PatchType.MERGE, yaml(config.formatted("web:2")));
    eventually(() -> site.admin.get(ReplicationController.TYPE, new ObjectKey(namespace, "web-2")));
    eventually(
        () ->
            assertThat(
                    root.call("POST", "undo/" + namespace + "/deploymentconfig/web", null)
                        .object()
                        .integer("revision"))
                .isEqualTo(1));
    assertThat(site.admin.get(DeploymentConfig.TYPE, key).spec().toString()).contains("web:1");
  }

  @Test
  void theRegistryShowsAndDeletesByItsOwnRules() throws IOException {
    String name = namespace + "/web";
    String digest = site.server.push(name, "1");
    deployWeb("localhost:5000/" + name + ":1");
    Tab viewer = site.as("view", namespace);
    Tab editor = site.as("edit", namespace);
    String image = "registry/image?repository=" + name + "&reference=1";

    JsonObject repository = viewer.get("registry").objects().getFirst();
    assertThat(repository.without("images"))
        .isEqualTo(JsonObject.of("name", name).with("deletable", false));
    JsonObject listed = repository.array("images").objects().getFirst();
    assertThat(listed.string("digest")).isEqualTo(digest);
    assertThat(listed.array("tags").strings()).containsExactly("1");
    assertThat(listed.array("pods")).hasSize(1);
    JsonObject shown = viewer.get(image).object();
    assertThat(shown.array("layers")).hasSize(1);
    assertThat(shown.integer("size")).isPositive().isEqualTo(listed.integer("size"));

    Tab outsider = site.as("edit", site.server.newNamespace());
    assertThat(outsider.get("registry").objects()).isEmpty();
    assertThat(outsider.get(image).status()).isEqualTo(403);
    assertThat(viewer.call("DELETE", image, null).refusal())
        .startsWith("403")
        .contains("may not delete");
    assertThat(editor.get("registry").objects().getFirst().isTrue("deletable")).isTrue();
    assertThat(editor.call("DELETE", image, null).status()).isEqualTo(200);
    assertThat(editor.get(image).status()).isEqualTo(404);
    assertThat(site.deedsOf("edit-of-" + namespace)).contains("delete images 200");
  }

  @Test
  void aSettingIsCheckedAndNeedsTheRightToWriteItsConfigMap() {
    String range = "settings/service-node-port-range";
    Tab reader = site.as("view", "kube-system");
    assertThat(site.as("admin", namespace).get("settings").status()).isEqualTo(403);
    assertThat(reader.call("PUT", range, "{\"value\": \"8000-32767\"}").status()).isEqualTo(403);
    assertThat(root.call("PUT", range, "{\"value\": \"9-1\"}").refusal())
        .startsWith("400 Cannot set");
    assertThat(root.call("PUT", range, "{}").status()).isEqualTo(400);
    assertThat(root.call("PUT", range, "{\"value\": \" 20000-32767\"}").object().string("value"))
        .isEqualTo("20000-32767");
    assertThat(reader.get("settings").objects())
        .hasSameSizeAs(Setting.ALL)
        .noneMatch(setting -> setting.isTrue("writable"))
        .anyMatch(setting -> setting.string("value").equals("20000-32767"));
  }

  @Test
  void yamlIsReadAsPeopleSaveItAndWrittenBack() {
    String pasted =
        "\uFEFF---\r\n# nothing\r\n---\r\nkind: List\r\napiVersion: v1\r\nitems:\r\n- {apiVersion: v1, kind: Pod}\r\n---\r\n{apiVersion: v1, kind: Secret, a: 'yes'}";
    List<JsonObject> objects = root.call("POST", "objects", pasted).objects();
    assertThat(objects).extracting(each -> each.string("kind")).containsExactly("Pod", "Secret");
    assertThat(yaml(root.call("POST", "yaml", objects.getLast().toString()).body()))
        .isEqualTo(objects.getLast());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          POST | objects                                      | just words           | 400 Document 1 is no Kubernetes object
          POST | objects                                      | {kind: a, kind: b}   | 400 The key kind is given twice
          POST | objects                                      | {a: [                | 400
          GET  | apps/default/pod/web                         |                      | 400 "pod" is no kind of app
          GET  | apps/default/deployment/a%2Fb                |                      | 400 "a/b" cannot be a name
          GET  | apps/default/deployment/absent               |                      | 404
          GET  | doctor?target=secret/a/b%20c                 |                      | 400 Doctor cannot examine
          GET  | registry/image?repository=../a&reference=1   |                      | 400
          GET  | registry/image?repository=absent&reference=1 |                      | 404
          PUT  | settings/absent                              | {"value": ""}        | 400 There is no setting
          GET  | absent                                       |                      | 404
          """)
  void badInputGetsAStatusThatSaysWhy(String method, String path, String body, String refusal) {
    assertThat(root.call(method, path, body).refusal()).startsWith(refusal);
  }

  @Test
  void aFileIsSentOnceAndCompressedIfThatIsWanted() {
    String path = "/dashboard/assets/sample.txt";
    Answer plain = site.stranger().get(path);
    assertThat(plain.body()).isEqualTo("a file for a test\n");
    assertThat(
            site.stranger()
                .with("Accept-Encoding", "br, gzip")
                .get(path)
                .reply()
                .header("Content-Encoding"))
        .isEqualTo("gzip");
    assertThat(
            site.stranger().with("If-None-Match", plain.reply().header("ETag")).get(path).status())
        .isEqualTo(304);
  }

  @Test
  void aPageHasAStrictPolicyAndWhatTheApiGivesABrowserIsSandboxed() {
    Tab browser = site.stranger().with("Accept", "text/html");
    assertThat(browser.get("/").reply().header("Location")).isEqualTo("/dashboard/");
    assertThat(
            browser.get("/dashboard/apps/a/deployment/b").reply().header("Content-Security-Policy"))
        .startsWith("default-src 'none'; script-src 'self';")
        .contains("frame-ancestors 'none'", "require-trusted-types-for 'script'")
        .doesNotContain("unsafe", "*");
    for (Answer data : List.of(browser.get("/version"), root.get("k8s/version"))) {
      assertThat(data.reply().header("Content-Security-Policy"))
          .contains("sandbox")
          .doesNotContain("allow-s");
      assertThat(data.reply().header("X-Content-Type-Options")).isEqualTo("nosniff");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"absent.js", "../Gate.class", "../../demo/demo.yaml", "%2e%2e/index.html", ""})
  void onlyThePagesOwnFilesAreServed(String name) {
    assertThat(site.stranger().get("/dashboard/assets/" + name).status()).isEqualTo(404);
  }
}
