package kemudi.app.join;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateParsingException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.app.machine.Role;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Query;
import kemudi.model.client.RemoteClient;
import kemudi.model.client.Watch;
import kemudi.model.client.WatchEvent;
import kemudi.model.host.Layout;
import kemudi.model.http.HttpListener;
import kemudi.model.join.Greeting;
import kemudi.model.join.JoinToken;
import kemudi.model.join.Prospect;
import kemudi.model.join.Release;
import kemudi.model.join.Renewal;
import kemudi.model.json.JsonWriter;
import kemudi.model.lifecycle.ManualTimers;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Settings;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.credentials.Registrar;
import kemudi.server.join.JoinTokens;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Both sides of the exchange, against a real server on loopback. Nothing is sent to the nodes'
/// made-up addresses.
class JoiningTest {
  private final TestServer server = TestServer.api();
  private final Vertx vertx = server.context().vertx();
  private final JoinToken token =
      new JoinTokens(server.context())
          .issue(List.of("127.0.0.1"), server.url().getPort(), Duration.ofMinutes(1));
  @TempDir Path folder;

  @AfterEach
  void stop() {
    server.close();
  }

  private Machine machine(String name, String address) {
    return new Machine(
        Role.WORKER,
        name,
        Layout.under(folder.resolve(name)),
        ClusterNetwork.DEFAULT,
        IpAddress.tryParse(address),
        NodeChoices.NONE);
  }

  private Membership join(JoinToken with, Machine machine) {
    try (Joining joining = new Joining(vertx, with, server.timers())) {
      joining.trial(machine);
      Membership membership = joining.complete(machine);
      membership.save(machine.layout());
      return membership;
    }
  }

  private static void assertRefused(String code, ThrowingCallable attempt) {
    assertThatThrownBy(attempt)
        .isInstanceOfSatisfying(
            Problem.class, problem -> assertThat(problem.code()).isEqualTo(code));
  }

  private static List<Object> servingNames(Membership membership)
      throws CertificateParsingException {
    return Pem.certificate(membership.grant().serving()).getSubjectAlternativeNames().stream()
        .<Object>map(name -> name.get(1))
        .filter(name -> !name.toString().startsWith("docker-registry."))
        .toList();
  }

  @Test
  void aBadTokenAddsNoNode() {
    Machine a = machine("a", "192.0.2.7");
    assertRefused(
        "other-cluster",
        () ->
            join(
                new JoinToken(
                    token.hosts(), token.port(), "00".repeat(32), token.secret(), token.expiry()),
                a));
    assertRefused(
        "token-unknown",
        () ->
            join(
                new JoinToken(
                    token.hosts(),
                    token.port(),
                    token.authorityHash(),
                    "00".repeat(16),
                    token.expiry()),
                a));
    server.timers().advance(Duration.ofMinutes(1));
    assertRefused("token-expired", () -> join(token, a));
    assertRefused(
        "token-expired",
        () ->
            join(
                new JoinToken(
                    token.hosts(),
                    token.port(),
                    token.authorityHash(),
                    token.secret(),
                    token.expiry().plusSeconds(999)),
                a));
    assertThat(server.client().list(Node.TYPE, Query.ALL).items()).isEmpty();

    new JoinTokens(server.context()).issue(token.hosts(), token.port(), Duration.ofMinutes(1));
    assertThat(server.client().list(Secret.TYPE, Query.ALL).items()).hasSize(1);
    assertRefused("token-expired", () -> join(token, a));
  }

  @Test
  void aWrongClockIsNamedWithItsOffset() {
    try (Joining joining =
        new Joining(vertx, token, InstantSource.offset(server.timers(), Duration.ofDays(-2)))) {
      assertThatThrownBy(() -> joining.trial(machine("a", "192.0.2.7")))
          .hasMessageContaining("clock is 48 hours behind");
    }
  }

  @Test
  void aNodeGetsNoNameOrAddressOfAnother() throws CertificateParsingException {
    assertThat(servingNames(join(token, machine("a.example", "192.0.2.7"))))
        .containsExactly("192.0.2.7", "a.example");
    assertRefused("name-taken", () -> join(token, machine("a.example", "192.0.2.8")));
    for (String address :
        List.of("192.0.2.7", "192.0.2.1", "10.96.0.1", "10.244.3.3", "127.0.0.1")) {
      assertRefused("address-taken", () -> join(token, machine("b", address)));
    }
    assertThat(servingNames(join(token, machine("kubernetes", "192.0.2.8"))))
        .containsExactly("192.0.2.8");
    assertThat(servingNames(join(token, machine("192.0.2.7", "192.0.2.9"))))
        .containsExactly("192.0.2.9");
  }

  @Test
  void aRemovedNodeIsLockedOutEvenWhenItsNameIsInUseAgain() {
    Machine a = machine("a", "192.0.2.7");
    join(token, a);
    try (ServerLink old = new ServerLink(a, vertx, server.timers());
        Joining again = new Joining(vertx, token, server.timers())) {
      assertThat(again.resume(a)).isPresent();
      server.client().delete(old.get(Node.TYPE, ObjectKey.cluster("a")));
      assertThat(again.resume(a)).isEmpty();
      again.complete(a);
      assertThatThrownBy(() -> old.list(Node.TYPE, Query.ALL))
          .hasMessageContaining("has been removed");
    }
  }

  @Test
  @Timeout(60)
  void theWatchesOfARemovedNodeEndAndThoseOfOthersGoOn() throws InterruptedException {
    Machine a = machine("a", "192.0.2.7");
    Machine b = machine("b", "192.0.2.8");
    List.of(a, b).forEach(each -> join(token, each));
    try (ServerLink removed = new ServerLink(a, vertx, server.timers());
        ServerLink kept = new ServerLink(b, vertx, server.timers())) {
      String now = kept.list(Node.TYPE, Query.ALL).resourceVersion();
      try (Watch ending = removed.watch(Pod.TYPE, Query.ALL, now);
          Watch lasting =
              kept.watch(Namespace.TYPE, Query.ALL.withField("metadata.name", "late"), now)) {
        server.client().delete(kept.get(Node.TYPE, ObjectKey.cluster("a")));
        assertThatThrownBy(ending::next).hasMessageContaining("closed");
        server.client().create(Namespace.TYPE.named(ObjectKey.cluster("late")));
        assertThat(lasting.next().type()).isEqualTo(WatchEvent.Type.ADDED);
      }
    }
  }

  /// It has the node's name and key but not its uid, so it would outlast the node's removal.
  @Test
  void aServingCertificateOpensNothing() {
    Membership real = join(token, machine("a", "192.0.2.7"));
    try (RemoteClient client = new RemoteClient(vertx, real.server(), real.serving(), "kubelet");
        ServerDoor door =
            ServerDoor.find(
                vertx, token.hosts(), token.port(), token.authorityHash(), server.timers())) {
      assertThatThrownBy(() -> client.list(Node.TYPE, Query.ALL))
          .hasMessageContaining("did not answer");
      assertRefused(
          "not-a-node",
          () ->
              door.renew(
                  Renewal.signed(
                      real.grant().serving(),
                      real.grant().address(),
                      Pem.privateKey(real.serving().key()))));
    }
  }

  @Test
  void aNewcomerCannotGiveItselfARole() {
    Machine plain = machine("a", "192.0.2.7");
    NodeChoices role =
        new NodeChoices(
            Map.of("node-role.kubernetes.io/control-plane", ""),
            List.of(),
            Map.of(),
            Optional.empty());
    assertRefused(
        "node-refused",
        () ->
            join(
                token,
                new Machine(
                    plain.role(),
                    plain.name(),
                    plain.layout(),
                    plain.network(),
                    plain.nodeIp(),
                    role)));
    assertThat(server.client().list(Node.TYPE, Query.ALL).items()).isEmpty();
  }

  @Test
  void aNewcomerLearnsWhetherTheRegistryNeedsItsPort() {
    Machine a = machine("a", "192.0.2.7");
    try (Joining joining = new Joining(vertx, token, server.timers())) {
      assertThat(joining.trial(a)).isEqualTo(new Prospect(ClusterNetwork.DEFAULT, true));
      server.client().create(ConfigMap.TYPE.named(Settings.KEY).putInData("registry", "other"));
      assertThat(joining.trial(a).registry()).isFalse();
    }
  }

  @Test
  void certificatesAreRenewedInGoodTimeAndAlsoOnceExpired() {
    Machine a = machine("a", "192.0.2.7");
    Membership first = join(token, a);
    ManualTimers clock = new ManualTimers(server.timers().instant());
    try (ServerLink link = new ServerLink(a, vertx, clock)) {
      clock.advance(Duration.ofDays(200));
      link.tend();
      assertThat(link.membership()).isEqualTo(first);

      clock.advance(Duration.ofDays(50));
      link.tend();
      assertThat(Membership.read(a.layout())).isEqualTo(link.membership()).isNotEqualTo(first);
      assertThat(link.list(Node.TYPE, Query.ALL).items()).hasSize(1);

      clock.advance(Duration.ofDays(150));
      server.timers().advance(Duration.ofDays(400));
      link.tend();
      assertThat(link.trouble()).isEmpty();
      assertThat(link.membership().client().isDue(clock.instant())).isFalse();
    }
  }

  @Test
  void aTokenAndANodeAreListedAndRevokedAndAllOfItIsAudited() throws IOException {
    Machine a = machine("a", "192.0.2.7");
    Subject member = Subject.of(Pem.certificate(join(token, a).client().certificate()));
    User user = new User(member.user(), "", member.groups(), Map.of());
    assertThat(Callers.may(server, user, "list", "nodes", "", "")).isTrue();
    Registrar registrar = server.plane().credentials();
    List<Credential> listed = registrar.list();
    assertThat(listed)
        .extracting(Credential::kind)
        .containsExactly(Credential.Kind.JOIN, Credential.Kind.NODE);

    try (ServerDoor door =
        ServerDoor.find(
            vertx, token.hosts(), token.port(), token.authorityHash(), server.timers())) {
      Membership renewed = Membership.read(a.layout()).renewed(door, IpAddress.parse("192.0.2.7"));
      listed.forEach(registrar::revoke);
      assertThatThrownBy(() -> renewed.renewed(door, IpAddress.parse("192.0.2.7")))
          .hasMessageContaining("has been removed");
    }
    assertRefused("token-unknown", () -> join(token, machine("b", "192.0.2.8")));
    assertThat(Callers.may(server, user, "list", "nodes", "", "")).isFalse();
    assertThat(registrar.list()).isEmpty();

    Path logs = server.context().config().layout().logs();
    await()
        .untilAsserted(
            () -> {
              assertThat(Files.readAllLines(logs.resolve("audit.log")))
                  .satisfiesExactlyInAnyOrder(
                      line -> assertThat(line).contains("system:node:a", listed.getFirst().id()),
                      line -> assertThat(line).contains("system:node:a", Renewal.PATH));
              assertThat(Files.readAllLines(logs.resolve("audit-strangers.log")))
                  .noneMatch(line -> line.contains(token.secret()))
                  .satisfiesExactlyInAnyOrder(
                      line ->
                          assertThat(line)
                              .contains("403", Renewal.PATH, "\"kemudi.io/node\":\"a\""),
                      line ->
                          assertThat(line)
                              .contains("403", "token-unknown", listed.getFirst().id()));
            });
  }

  @Test
  void onlyTheHolderOfTheKeyMayRenew() {
    Membership real = join(token, machine("a", "192.0.2.7"));
    try (ServerDoor door =
        ServerDoor.find(
            vertx, token.hosts(), token.port(), token.authorityHash(), server.timers())) {
      assertRefused(
          "not-a-node",
          () ->
              door.renew(
                  Renewal.signed(
                      real.grant().client(),
                      real.grant().address(),
                      Pem.newKeyPair().getPrivate())));
    }
  }

  @Test
  void aServerOfAReleaseTooFarAheadIsRefusedBeforeAnythingIsSent() {
    CertificateAuthority authority = server.context().authority();
    Identity identity = authority.server(Subject.of(Greeting.SERVER), List.of("127.0.0.1"));
    Greeting greeting =
        new Greeting(authority.pem(), server.timers().instant(), new Release("99.0", 99, 98));
    try (HttpListener newer =
        new HttpListener(
            "server",
            vertx,
            HttpListener.secure(IpAddress.LOOPBACK, 0, identity),
            exchange ->
                exchange.send(200, "application/json", JsonWriter.bytes(greeting.json())))) {
      newer.start();
      JoinToken toNewer =
          new JoinToken(
              token.hosts(), newer.port(), token.authorityHash(), token.secret(), token.expiry());
      assertThatThrownBy(() -> join(toNewer, machine("b", "192.0.2.8")))
          .hasMessageContainingAll(
              "too old for the 99.0 of the server at 127.0.0.1", "Install 99.0");
    }
  }

  @Test
  void aTokenIsNotShownToANodeThatAnswersAtAServersAddress() {
    CertificateAuthority authority = server.context().authority();
    Identity node =
        authority.server(Subject.of("system:node:a", "system:nodes"), List.of("127.0.0.1"));
    byte[] greeting =
        JsonWriter.bytes(new Greeting(authority.pem(), server.timers().instant()).json());
    List<String> asked = new CopyOnWriteArrayList<>();
    try (HttpListener impostor =
        new HttpListener(
            "node",
            vertx,
            HttpListener.secure(IpAddress.LOOPBACK, 0, node),
            exchange -> {
              asked.add(exchange.path());
              exchange.send(200, "application/json", greeting);
            })) {
      impostor.start();
      JoinToken misled =
          new JoinToken(
              token.hosts(),
              impostor.port(),
              token.authorityHash(),
              token.secret(),
              token.expiry());
      assertThatThrownBy(() -> join(misled, machine("b", "192.0.2.8")))
          .hasMessageContaining("the certificate is that of system:node:a");
    }
    assertThat(asked).containsOnly(Greeting.PATH);
  }
}
