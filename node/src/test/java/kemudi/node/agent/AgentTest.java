package kemudi.node.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeCondition;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Taint;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.HttpListener;
import kemudi.model.http.Tls;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import kemudi.model.value.Quantity;
import kemudi.node.builds.SourceUploads;
import kemudi.node.pods.Manifests;
import kemudi.node.pods.TestNode;
import kemudi.node.pods.volumes.PodFolders;
import kemudi.node.probe.Prober;
import kemudi.node.runtime.FakeMounts;
import kemudi.node.runtime.FakeStreams;
import kemudi.node.runtime.RuntimeState;
import kemudi.node.streams.PodStreams;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AgentTest {
  private static final RuntimeState UP = new RuntimeState.Up("fake://1", Optional.empty());

  @TempDir Path root;
  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final AtomicReference<RuntimeState> runtime = new AtomicReference<>(UP);
  private final AtomicBoolean network = new AtomicBoolean();
  private final FakeStreams streams = new FakeStreams();
  private TestNode node;

  @BeforeEach
  void start() {
    node = parts.own(new TestNode(root));
  }

  private void inTime(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(5))
        .ignoreException(NoSuchElementException.class)
        .untilAsserted(
            () -> {
              node.timers.advance(Duration.ofSeconds(1));
              assertions.run();
            });
  }

  private void register() {
    Machine machine = new Machine(Path.of("/"), root);
    var choices =
        new Registration.Choices(
            Map.of("rack", "a"),
            List.of(Taint.EMPTY.withKey("x").withEffect("NoSchedule")),
            machine.allocatable(Map.of("cpu", Quantity.parse("100m"))));
    parts.start(
        new Registration(node.context, machine, choices, runtime::get, network::get, Map::of));
  }

  private Node stored() {
    return node.api.all(Node.TYPE).getFirst();
  }

  private NodeCondition ready() {
    return stored().status().conditions().getLast();
  }

  @Test
  void turnsReadyWithItsNetworkAndKeepsWhatOthersSet() {
    register();
    inTime(() -> assertThat(ready().message()).isEqualTo("the pod network is not set up yet"));
    assertThat(stored().labels())
        .containsEntry("rack", "a")
        .containsEntry("kubernetes.io/hostname", "node")
        .containsEntry("kubernetes.io/os", "linux");
    assertThat(stored().spec().taints()).hasSize(1);
    assertThat(stored().status().allocatable().get("cpu").plus(Quantity.parse("100m")))
        .isEqualTo(stored().status().capacity().get("cpu"));
    node.api.put(
        stored().editStatus(status -> status.putInCapacity("x.test/dongle", Quantity.of(2))));
    network.set(true);
    inTime(() -> assertThat(ready().status()).isEqualTo("True"));
    inTime(
        () ->
            assertThat(stored().status().allocatable())
                .containsEntry("x.test/dongle", Quantity.of(2)));
  }

  @Test
  void saysOnlyAfterAWhileThatTheRuntimeIsDown() {
    network.set(true);
    register();
    inTime(() -> assertThat(ready().status()).isEqualTo("True"));
    Instant fell = node.timers.instant();
    runtime.set(new RuntimeState.Down("it is gone"));
    inTime(() -> assertThat(ready().message()).isEqualTo("it is gone"));
    assertThat(ready().lastTransitionTime()).isAfterOrEqualTo(fell.plusSeconds(9));
  }

  @Test
  void renewsItsLeaseAgainAfterAnOutage() {
    node.api.away = true;
    register();
    node.api.away = false;
    inTime(() -> assertThat(node.api.all(Lease.TYPE)).hasSize(1));
    node.api.delete(node.api.all(Lease.TYPE).getFirst());
    Instant deleted = node.timers.instant();
    inTime(
        () -> assertThat(node.api.all(Lease.TYPE).getFirst().spec().renewTime()).isAfter(deleted));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      reader   | web/a               | 200 hello
      masters  | web/a               | 200 hello
      ''       | web/a               | 401 Unauthorized
      forged   | web/a               | 401 Unauthorized
      stranger | web/a               | 403 Forbidden (user=stranger, verb=get, resource=nodes, subresource(s)=[proxy])
      reader   | web/a?previous=true | 400 previous terminated container "a" in pod "web" not found
      reader   | web/b               | 400 container "b" in pod "web" is waiting to start: ErrImageNeverPull
      reader   | web/c               | 404 container "c" not found in pod "web"
      reader   | other/a             | 404 pod "other" does not exist
      """)
  void servesLogs(String who, String path, String expected) throws IOException {
    assertThat(ask(who, "/containerLogs/shop/" + path, false)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ''       | /exec/shop/web/a?output=1&command=id | 401 Unauthorized
      stranger | /exec/shop/web/a?output=1&command=id | 403 Forbidden (user=stranger, verb=create, resource=nodes, subresource(s)=[proxy])
      stranger | /portForward/shop/web?port=80        | 403 Forbidden (user=stranger, verb=create, resource=nodes, subresource(s)=[proxy])
      masters  | /exec/shop/web/a?command=id          | 400 you must specify at least 1 of stdin, stdout, stderr
      masters  | /exec/shop/web/a?output=1            | 400 you must specify at least one command for the container
      masters  | /attach/shop/web/b?output=1          | 500 container not found ("b")
      masters  | /attach/shop/other/a?output=1        | 404 pod does not exist
      masters  | /portForward/shop/web                | 400 query parameter "port" is required
      masters  | /portForward/shop/web?port=80,65536  | 400 port "65536" must be from 1 to 65535
      """)
  void refusesASessionBeforeTheRuntimeHearsOfIt(String who, String path, String expected)
      throws IOException {
    assertThat(ask(who, path, true)).isEqualTo(expected);
    assertThat(streams.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      masters  | /stats/summary    | 200 usage
      ''       | /metrics/resource | 401 Unauthorized
      stranger | /metrics/cadvisor | 403 Forbidden (user=stranger, verb=get, resource=nodes, subresource(s)=[metrics])
      stranger | /stats/summary    | 403 Forbidden (user=stranger, verb=get, resource=nodes, subresource(s)=[stats])
      """)
  void usageHasRightsOfItsOwn(String who, String path, String expected) throws IOException {
    assertThat(ask(who, path, false)).isEqualTo(expected);
  }

  private String ask(String who, String path, boolean upgrade) throws IOException {
    Pod pod =
        node.api.put(
            Manifests.pod(
                "containers: [{name: a}, {name: b, image: none, imagePullPolicy: Never}]"));
    inTime(
        () ->
            assertThat(
                    node.api
                        .all(Pod.TYPE)
                        .getFirst()
                        .status()
                        .containerStatuses()
                        .getFirst()
                        .ready())
                .isTrue());
    Files.writeString(
        node.logs.folder(pod).resolve("a/0.log"), "2030-01-01T00:00:00Z stdout F hello\n");
    CertificateAuthority authority = CertificateAuthority.create("test", InstantSource.system());
    HttpListener listener =
        parts.start(
            new HttpListener(
                "the agent",
                node.context.vertx(),
                HttpListener.secure(
                    IpAddress.LOOPBACK,
                    0,
                    authority.server(Subject.of("node"), List.of("127.0.0.1"))),
                new AgentApi(
                    node.context,
                    node.pods::report,
                    node.logs,
                    new SourceUploads(
                        node.context, new PodFolders(node.context.layout(), new FakeMounts())),
                    new PodStreams(node.pods::report, streams, node.context.vertx()),
                    exchange -> exchange.send(200, "text/plain", "usage".getBytes(UTF_8)),
                    new Prober(node.pods::report))));
    HttpClientOptions options = HttpCaller.trusting(authority.pem());
    if (who.equals("masters")) {
      options.setKeyCertOptions(Tls.keys(authority.client(Subject.NODE_CALLER)));
    }
    RequestOptions request =
        new RequestOptions()
            .setAbsoluteURI("https://127.0.0.1:" + listener.port() + path)
            .putHeader("Authorization", ("Bearer " + who).strip());
    if (upgrade) {
      options.setProtocolVersion(HttpVersion.HTTP_1_1).setUseAlpn(false);
      request.putHeader("Connection", "Upgrade").putHeader("Upgrade", "websocket");
    }
    HttpCaller.Reply reply =
        parts
            .own(new HttpCaller(node.context.vertx(), options))
            .call(request, null, Duration.ofSeconds(30));
    return reply.status() + " " + new String(reply.body().readAllBytes(), UTF_8).strip();
  }
}
