package kemudi.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import kemudi.model.FreePorts;
import kemudi.model.api.coordination.Lease;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServicePort;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.join.Application;
import kemudi.model.join.JoinToken;
import kemudi.model.join.ServerGrant;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.YamlReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;
import kemudi.server.etcd.TestEtcd;
import kemudi.server.keys.RotatingKey;
import kemudi.server.leadership.Election;
import kemudi.server.store.Sealer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/// Three servers in this process, each with a real etcd, at 127.0.0.1 to 127.0.0.3. Partitions are
/// left to the end-to-end tests.
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SeveralServersTest {
  private final Lifecycle parts = new Lifecycle();
  private final SystemTimers timers = parts.own(new SystemTimers());
  private final EventLoops loops = parts.own(new EventLoops());
  private final int peerPort = FreePorts.next();
  private final int apiPort = FreePorts.next();
  private final List<ControlPlane> servers = new ArrayList<>();
  private Path folder;

  @BeforeAll
  void startThree(@TempDir Path given) throws IOException {
    folder = given;
    servers.add(parts.start(new ControlPlane(config(1), timers, loops.vertx())));
    // A join that gets no further than this must cost the only server nothing.
    apply(2, serverToken());
    client(0).create(Namespace.TYPE.named(ObjectKey.cluster("after-a-failed-join")));
    join(2);
    join(3);
  }

  @AfterAll
  void stop() {
    parts.close();
  }

  private ServerConfig config(int number) {
    return TestEtcd.config(folder, "s" + number, "127.0.0." + number, apiPort, peerPort);
  }

  private Client client(int index) {
    return servers.get(index).client(User.of("admin", User.MASTERS), "test");
  }

  private JoinToken serverToken() {
    return servers.getFirst().serverToken(List.of("127.0.0.1"), Duration.ofHours(1));
  }

  private JsonObject apply(int number, JoinToken token) throws IOException {
    Application application =
        new Application(
            token.text(), "s" + number, config(number).address(), "", Map.of(), List.of());
    try (HttpCaller http =
        new HttpCaller(loops.vertx(), HttpCaller.trusting(servers.getFirst().authority().pem()))) {
      URI url = URI.create("https://127.0.0.1:" + apiPort + ServerGrant.PATH);
      return JsonReader.readObject(
          http.call(
                  HttpMethod.POST,
                  url,
                  Map.of(),
                  JsonWriter.bytes(application.json()),
                  Duration.ofSeconds(60))
              .body()
              .readAllBytes());
    }
  }

  private void join(int number) throws IOException {
    JoinToken token = serverToken();
    JsonObject answer =
        await()
            .atMost(Duration.ofSeconds(90))
            .until(
                () -> apply(number, token), said -> !said.string("code").equals(ServerGrant.BUSY));
    assertThat(answer.string("what")).isEmpty();
    ServerConfig config = config(number);
    for (Map.Entry<String, String> file : ServerGrant.of(answer).files().entrySet()) {
      SafeFiles.writeSecret(config.layout().data().resolve(file.getKey()), file.getValue());
    }
    servers.add(parts.start(new ControlPlane(config, timers, loops.vertx())));
  }

  @Test
  void aTokenForWorkersGetsNoKeys() throws IOException {
    JoinToken token = servers.getFirst().joinToken(List.of("127.0.0.1"), Duration.ofHours(1));
    JoinToken edited =
        new JoinToken(
            token.hosts(),
            token.port(),
            token.authorityHash(),
            token.secret(),
            token.expiry(),
            true);
    assertThat(apply(4, token).string("code")).isEqualTo("token-for-workers");
    assertThat(apply(4, edited).string("code")).isEqualTo("token-for-workers");
  }

  @Test
  void theKeyForSecretsChangesOnEveryServer() {
    Secret secret =
        client(0)
            .create(
                Secret.TYPE
                    .named(new ObjectKey("default", "kept"))
                    .putInStringData("word", "hunter2"));
    String old = secretsKey(0).versions().getFirst().id();

    secretsKey(1).rotate();
    secretsKey(2).retire(true);

    String current = secretsKey(1).versions().getFirst().id();
    for (int i = 0; i < 3; i++) {
      assertThat(secretsKey(i).versions()).map(RotatingKey.Version::id).containsExactly(current);
      assertThat(config(i + 1).layout().data().resolve(Sealer.FILE))
          .content()
          .contains(current)
          .doesNotContain(old);
      assertThat(client(i).get(Secret.TYPE, secret.key()).data().get("word"))
          .asString()
          .isEqualTo("hunter2");
    }
  }

  private RotatingKey secretsKey(int index) {
    return servers.get(index).keys().stream()
        .filter(key -> key.name().equals("secrets"))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void noAddressOrPortIsGivenTwice() {
    List<Service> made =
        IntStream.range(0, 30)
            .boxed()
            .gather(
                Gatherers.mapConcurrent(
                    30,
                    i ->
                        client(i % 3)
                            .create(
                                Service.TYPE
                                    .named(new ObjectKey("default", "s" + i))
                                    .editSpec(
                                        spec ->
                                            spec.withType("NodePort")
                                                .addToPorts(ServicePort.EMPTY.withPort(80))))))
            .toList();
    assertThat(made).map(service -> service.spec().clusterIP()).doesNotHaveDuplicates();
    assertThat(made)
        .map(service -> service.spec().ports().getFirst().nodePort())
        .doesNotHaveDuplicates();

    Service twin =
        Service.TYPE
            .named(new ObjectKey("default", "twin"))
            .editSpec(
                spec ->
                    spec.withClusterIP(made.getFirst().spec().clusterIP())
                        .addToPorts(ServicePort.EMPTY.withPort(80)));
    assertThatThrownBy(() -> client(1).create(twin)).hasMessageContaining("already allocated");
  }

  @Test
  void aRightGivenOrTakenOnOneServerCountsAtOnceOnAnother() {
    ClusterRoleBinding binding =
        ClusterRoleBinding.TYPE.view(
            YamlReader.readObject(
                """
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: ann}
        roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
        subjects: [{apiGroup: rbac.authorization.k8s.io, kind: User, name: ann}]
        """));
    URI third = URI.create("https://127.0.0.3:" + apiPort);
    try (RemoteClient ann =
        new RemoteClient(
            loops.vertx(),
            third,
            servers.getFirst().authority().client(Subject.of("ann")),
            "test")) {
      for (int i = 0; i < 10; i++) {
        ClusterRoleBinding made = client(0).create(binding);
        assertThat(ann.list(Namespace.TYPE, Query.ALL).items()).isNotEmpty();
        client(1).delete(made);
        assertThatThrownBy(() -> ann.list(Namespace.TYPE, Query.ALL))
            .hasMessageContaining("forbidden");
      }
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void anotherServerLeadsWhenTheLeaderGoesAndItsMemberIsRemovedWithItsNode() {
    String leader = client(0).get(Lease.TYPE, Election.LEASE).spec().holderIdentity();
    int index = Integer.parseInt(leader.substring(1)) - 1;
    client(0).create(Node.TYPE.named(ObjectKey.cluster(leader)));
    eventually(
        () -> {
          Node node = client(0).get(Node.TYPE, ObjectKey.cluster(leader));
          assertThat(node.metadata().finalizers()).isNotEmpty();
          assertThat(node.spec().podCIDR()).isNotEmpty();
        });

    servers.remove(index).close();
    eventually(() -> client(0).createIfAbsent(Node.TYPE.named(ObjectKey.cluster("later"))));
    eventually(
        () ->
            assertThat(client(1).list(Node.TYPE, Query.ALL).items())
                .map(node -> node.spec().podCIDR())
                .containsExactlyInAnyOrder("10.244.0.0/24", "10.244.1.0/24"));

    client(0).delete(Node.TYPE, ObjectKey.cluster(leader), DeleteOptions.EMPTY);
    eventually(() -> assertThat(client(0).find(Node.TYPE, ObjectKey.cluster(leader))).isEmpty());
    eventually(
        () ->
            assertThat(servers.getFirst().fellowship().orElseThrow().servers())
                .map(Fellowship.Server::name)
                .hasSize(2)
                .doesNotContain(leader));
  }

  private static void eventually(org.awaitility.core.ThrowingRunnable assertions) {
    await().atMost(Duration.ofSeconds(90)).ignoreExceptions().untilAsserted(assertions);
  }
}
