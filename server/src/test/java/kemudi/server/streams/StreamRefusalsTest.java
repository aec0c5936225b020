package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/// What the API refuses before it calls a node or a pod.
class StreamRefusalsTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final String DEFAULT = "/api/v1/namespaces/default/";

  @BeforeAll
  static void createObjects() {
    SERVER.client().createIfAbsent(ServiceAccount.TYPE.named(new ObjectKey("default", "default")));
    SERVER.create(Pod.TYPE, "{metadata: {name: p}, spec: {containers: [{name: a, image: i}]}}");
    Pod placed =
        SERVER.create(
            Pod.TYPE,
            "{metadata: {name: placed}, spec: {nodeName: local, containers: [{name: a, image: i}, {name: b, image: i}]}}");
    SERVER.client().updateStatus(placed.editStatus(status -> status.withPodIP("127.0.0.1")));
    SERVER.create(
        Node.TYPE,
        "{metadata: {name: local}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}"
            .formatted(SERVER.url().getPort()));
    SERVER.create(Service.TYPE, "{metadata: {name: s}, spec: {ports: [{port: 80}]}}");
    for (String verb : List.of("get", "create")) {
      SERVER.create(
          ClusterRole.TYPE,
          "{metadata: {name: %s}, rules: [{verbs: [%<s], apiGroups: [''], resources: ['*']}]}"
              .formatted(verb));
      SERVER.create(
          ClusterRoleBinding.TYPE,
          "{metadata: {name: %s}, roleRef: {kind: ClusterRole, name: %<s}, subjects: [{kind: Group, name: %<s}]}"
              .formatted(verb));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      pods/p/log?tailLines=-1&limitBytes=0 | 422 | PodLogOptions "p" is invalid: [tailLines: Invalid value: -1: must be greater than or equal to 0, limitBytes: Invalid value: 0: must be greater than 0]
      pods/p/log?sinceSeconds=0            | 422 | PodLogOptions "p" is invalid: sinceSeconds: Invalid value: 0: must be greater than 0
      pods/p/log?sinceSeconds=1&sinceTime=2020-01-01T00:00:00Z | 422 | PodLogOptions "p" is invalid: []: Forbidden: at most one of `sinceTime` or `sinceSeconds` may be specified
      pods/p/log?stream=Stdout             | 422 | PodLogOptions "p" is invalid: stream: Forbidden: may not be specified
      pods/p/log?tailLines=x               | 400 | tailLines must be a whole number, not "x"
      pods/p/log?sinceTime=x               | 400 | sinceTime must be an RFC 3339 time, not "x"
      pods/placed/log?container=a          | 503 | node local reports the API's port as its agent's
      pods/p/exec                          | 400 | pod p does not have a host assigned
      pods/placed/exec                     | 400 | a container name must be specified for pod placed, choose one of: [a b]
      pods/placed/attach?container=c       | 400 | container c is not valid for pod placed
      pods/placed/portforward              | 400 | Upgrade request required
      pods/p:80/proxy/                     | 400 | address not allowed
      pods/placed:PORT/proxy/              | 400 | address not allowed
      pods/ftp:p:80/proxy/                 | 400 | invalid pod request "ftp:p:80"
      pods/a:b:c:d/proxy/                  | 400 | invalid pod request "a:b:c:d"
      pods/https:gone:/proxy/              | 404 | pods "gone" not found
      services/s:80/proxy/                 | 503 | no endpoints available for service "s"
      services/s:81/proxy/                 | 503 | no service port 81 found for service "s"
      /api/v1/nodes/local:PORT/proxy/      | 400 | address not allowed
      """)
  void refuses(String target, int code, String message) {
    TestServer.Answer answer =
        SERVER.call("GET", pathOf(target.replace("PORT", "" + SERVER.url().getPort())), null);
    assertThat(answer.code() + " " + answer.json().string("message"))
        .isEqualTo(code + " " + message);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pods/p/exec",
        "pods/p/attach",
        "pods/p/portforward",
        "/api/v1/nodes/local/proxy/exec/default/p/a"
      })
  void aWebSocketNeedsBothGetAndCreate(String target) throws IOException {
    assertThat(upgrade(target, "get")).startsWith("403").contains("cannot create");
    assertThat(upgrade(target, "create")).startsWith("403").contains("cannot get");
    assertThat(upgrade(target, "get", "create")).startsWith("400");
  }

  @Test
  void aServiceProxyPicksOnlyEndpointsThatArePodsOfItsNamespace() {
    Pod real =
        SERVER.create(
            Pod.TYPE, "{metadata: {name: real}, spec: {containers: [{name: a, image: i}]}}");
    SERVER.client().updateStatus(real.editStatus(status -> status.withPodIP("192.0.2.7")));
    Service service =
        SERVER.create(
            Service.TYPE, "{metadata: {name: mixed}, spec: {ports: [{name: web, port: 80}]}}");
    SERVER.create(
        Endpoints.TYPE,
        """
        metadata: {name: mixed}
        subsets:
        - ports: [{name: web, port: 8080}, {name: other, port: 9}]
          addresses:
          - {ip: 192.0.2.7, targetRef: {kind: Pod, namespace: default, name: real}}
          - {ip: 192.0.2.8}
          - {ip: 192.0.2.9, targetRef: {kind: Pod, namespace: default, name: real}}
        """);
    var agents = new NodeAgents(SERVER.context(), () -> 0);
    var targets = new ProxyTargets(SERVER.client(), new Random(1), agents, null); // it only decides
    assertThat(
            Stream.generate(
                    () -> targets.ofService(service, new ProxyName("http", "mixed", "80")).origin())
                .limit(30))
        .containsOnly(URI.create("http://192.0.2.7:8080"));
  }

  @Test
  void aLogNeedsOnlyGet() throws IOException {
    assertThat(upgrade("pods/p/log", "get")).startsWith("204");
  }

  private static String pathOf(String target) {
    return target.startsWith("/") ? target : DEFAULT + target;
  }

  private static String upgrade(String target, String... groups) throws IOException {
    Identity user = SERVER.context().authority().client(Subject.of("someone", groups));
    var options =
        HttpCaller.trusting(user.authority())
            .setKeyCertOptions(Tls.keys(user))
            .setProtocolVersion(HttpVersion.HTTP_1_1)
            .setUseAlpn(false);
    try (HttpCaller caller = new HttpCaller(SERVER.context().vertx(), options)) {
      HttpCaller.Reply reply =
          caller.call(
              HttpMethod.GET,
              URI.create(SERVER.url() + pathOf(target)),
              Map.of("Connection", "Upgrade", "Upgrade", "websocket"),
              null,
              Duration.ofSeconds(30));
      return reply.status() + " " + new String(reply.body().readAllBytes(), UTF_8);
    }
  }
}
