package kemudi.server.metrics;

import static kemudi.server.controllers.TestCluster.condition;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.http.HttpListener;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/// The three metrics APIs, and the autoscaler that reads them. One server on loopback plays a
/// node's agent and a metrics adapter.
class MetricsApiTest {
  private static final String ROOT = "/apis/metrics.k8s.io/v1beta1";
  private static final String STATS =
      "cpu: {time: '2030-01-01T00:00:00Z', usageNanoCores: 250000000, windowMillis: 10500},"
          + " memory: {workingSetBytes: 1048576}";

  @AutoClose private final TestCluster cluster = new TestCluster();
  @AutoClose private HttpListener far;
  private final TestServer server = cluster.server;

  /// YAML, by path and query.
  private final Map<String, String> replies = new ConcurrentHashMap<>();

  @BeforeEach
  void listen() {
    far =
        new HttpListener(
            "a node and an adapter",
            server.context().vertx(),
            HttpListener.secure(
                IpAddress.LOOPBACK,
                0,
                server.context().authority().server(Subject.of("far"), List.of("127.0.0.1"))),
            exchange ->
                exchange.send(
                    200,
                    "application/json",
                    JsonWriter.bytes(
                        YamlReader.readObject(replies.getOrDefault(exchange.raw().uri(), "{}")))));
    far.start();
  }

  private void addNodeWithPods() {
    cluster.client.create(Samples.node("a"));
    cluster.editStatus(
        Node.TYPE,
        "a",
        node ->
            node.editStatus(
                status ->
                    status
                        .addToAddresses(
                            NodeAddress.EMPTY.withType("InternalIP").withAddress("127.0.0.1"))
                        .editDaemonEndpoints(
                            all -> all.editKubeletEndpoint(one -> one.withPort(far.port())))));
    String pods =
        Stream.of("db", "web")
            .map(name -> cluster.client.create(Samples.pod(name, name, "nodeName: a")).uid())
            .map(
                uid ->
                    "{podRef: {uid: '%1$s'}, containers: [{name: x, %2$s}, {name: z, %2$s}]}"
                        .formatted(uid, STATS))
            .collect(Collectors.joining(","));
    replies.put(
        "/stats/summary?only_cpu_and_memory=true",
        "{node: {%s}, pods: [%s]}".formatted(STATS, pods));
  }

  private List<String> names(String target) {
    return server.call("GET", ROOT + target, null).json().array("items").objects().stream()
        .map(item -> item.object("metadata").string("name"))
        .toList();
  }

  @Test
  void servesNodesAndPodsWithSelectorsAndTables() {
    addNodeWithPods();
    cluster.client.create(Samples.node("no-address"));
    assertThat(names("/nodes")).containsExactly("a");
    assertThat(server.call("GET", ROOT + "/nodes/a", null).json().object("usage"))
        .isEqualTo(YamlReader.readObject("{cpu: 250m, memory: 1Mi}"));
    assertThat(server.call("GET", ROOT + "/nodes/no-address", null).code()).isEqualTo(404);
    assertThat(names("/pods")).containsExactly("db", "web");
    assertThat(names("/namespaces/default/pods?labelSelector=app%3Dweb")).containsExactly("web");
    assertThat(names("/pods?fieldSelector=metadata.name%3Ddb")).containsExactly("db");
    assertThat(names("/namespaces/kube-system/pods")).isEmpty();
    JsonObject table =
        server
            .call(
                "GET",
                ROOT + "/namespaces/default/pods/web",
                null,
                "Accept",
                "application/json;as=Table;g=meta.k8s.io;v=v1")
            .json();
    assertThat(table.array("rows").objects().getFirst().array("cells").strings())
        .containsExactly("web", "500m", "2Mi", "10.5s");
  }

  @Test
  void aSilentNodeHoldsUpOnlyTheFirstCaller() throws Exception {
    ManualTimers timers = new ManualTimers();
    AtomicInteger calls = new AtomicInteger();
    CountDownLatch asked = new CountDownLatch(1);
    Summaries.Agents agents =
        (node, _, _) -> {
          if (node.equals("silent")) {
            calls.incrementAndGet();
            asked.countDown();
            return new PipedInputStream(new PipedOutputStream());
          }
          return new ByteArrayInputStream(JsonWriter.bytes(JsonObject.EMPTY));
        };
    try (Summaries summaries = new Summaries(timers, agents)) {
      assertThat(summaries.of(List.of(Samples.node("a")))).containsOnlyKeys("a");
      List<Node> nodes = List.of(Samples.node("a"), Samples.node("silent"));
      var first = CompletableFuture.supplyAsync(() -> summaries.of(nodes));
      asked.await();
      timers.advance(Summaries.PATIENCE);
      assertThat(first.get()).containsOnlyKeys("a");
      assertThat(summaries.of(nodes)).containsOnlyKeys("a");
      assertThat(calls).hasValue(1);
    }
  }

  private APIService register(String group, String version) {
    cluster.client.createIfAbsent(
        Samples.object(Service.TYPE, "far", "spec: {type: ExternalName, externalName: 127.0.0.1}"));
    APIService api =
        cluster.client.create(
            Samples.object(
                APIService.TYPE,
                version + "." + group,
                """
                spec: {group: %s, version: %s, groupPriorityMinimum: 100, versionPriority: 100,
                  insecureSkipTLSVerify: true, service: {namespace: default, name: far, port: %d}}"""
                    .formatted(group, version, far.port())));
    eventually(
        () ->
            assertThat(condition(cluster.get(APIService.TYPE, api.name()), "Available"))
                .isEqualTo("True Passed"));
    return api;
  }

  @Test
  void aUsersApiServiceTakesItsPlaceWhileItExists() {
    addNodeWithPods();
    replies.put(ROOT + "/nodes", "{items: [{metadata: {name: theirs}}]}");
    APIService api = register("metrics.k8s.io", "v1beta1");
    assertThat(names("/nodes")).containsExactly("theirs");
    cluster.client.delete(api);
    eventually(() -> assertThat(names("/nodes")).containsExactly("a"));
  }

  private void autoscale(String name, String metric) {
    cluster.client.createIfAbsent(
        Samples.object(
            Deployment.TYPE,
            "web",
            """
            spec: {replicas: 2, selector: {matchLabels: {app: web}},
              template: {metadata: {labels: {app: web}}, spec: {containers: [{name: c, image: i}]}}}"""));
    eventually(() -> assertThat(cluster.list(Pod.TYPE, "app=web")).hasSize(2));
    cluster.runAll("app=web");
    cluster.client.create(
        Samples.object(
            HorizontalPodAutoscaler.TYPE,
            name,
            "spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 3, metrics: [%s]}"
                .formatted(metric)));
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      external.metrics.k8s.io/v1beta1 | queue?labelSelector=q%3Da                       | external metric queue | {type: External, external: {metric: {name: queue, selector: {matchLabels: {q: a}}}, target: {type: Value, value: '1'}}}
      custom.metrics.k8s.io/v1beta2   | services/far/a%20b?metricLabelSelector=         | Service metric a b    | {type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: far}, metric: {name: a b}, target: {type: Value, value: '1'}}}
      custom.metrics.k8s.io/v1beta1   | pods/*/rps?labelSelector=app%3Dweb&metricLabelSelector= | pods metric rps | {type: Pods, pods: {metric: {name: rps}, target: {type: AverageValue, averageValue: '1'}}}
      """)
  void theAutoscalerAsksAnAdapter(String api, String target, String described, String metric) {
    autoscale("web", metric);
    cluster.advanceUntil(
        Duration.ofSeconds(1),
        () ->
            assertThat(cluster.events("FailedComputeMetricsReplicas"))
                .anyMatch(message -> message.contains("no APIService serves")));
    replies.put(
        "/apis/" + api + "/namespaces/default/" + target,
        cluster.list(Pod.TYPE, "app=web").stream()
            .map(pod -> "{describedObject: {name: " + pod.name() + "}, value: '5'}")
            .collect(Collectors.joining(",", "{items: [", "]}")));
    register(api.split("/", -1)[0], api.split("/", -1)[1]);
    cluster.advanceUntil(
        Duration.ofSeconds(1),
        () ->
            assertThat(cluster.events("SuccessfulRescale"))
                .containsExactly("New size: 3; reason: " + described + " above target"));
    assertThat(cluster.get(Deployment.TYPE, "web").spec().replicas()).isEqualTo(3);
  }

  @Test
  void twoAutoscalersOfTheSamePodsStandStill() {
    autoscale("one", "");
    autoscale("two", "");
    eventually(
        () ->
            assertThat(condition(cluster.get(HorizontalPodAutoscaler.TYPE, "two"), "ScalingActive"))
                .isEqualTo("False AmbiguousSelector"));
  }
}
