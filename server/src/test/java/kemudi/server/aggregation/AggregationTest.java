package kemudi.server.aggregation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static kemudi.server.auth.Callers.refusal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.MultiMap;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import kemudi.model.api.apidiscovery.APIGroupDiscoveryList;
import kemudi.model.api.apidiscovery.APIResourceDiscovery;
import kemudi.model.api.apidiscovery.APIVersionDiscovery;
import kemudi.model.api.apiregistration.APIService;
import kemudi.model.api.apiregistration.APIServiceCondition;
import kemudi.model.api.apiregistration.APIServiceSpec;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Service;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.http.Upgrades;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import kemudi.server.auth.Callers;
import kemudi.server.auth.token.AdminToken;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AggregationTest {
  private static final String ROOT = "/apis/things.test/v1";
  private static final ObjectKey THINGS = ObjectKey.cluster("v1.things.test");
  @AutoClose private static final TestServer server = TestServer.whole();
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final NetClient sockets =
      server
          .context()
          .vertx()
          .createNetClient(
              new NetClientOptions()
                  .setSsl(true)
                  .setHostnameVerificationAlgorithm("HTTPS")
                  .setTrustOptions(Tls.trust(server.context().authority().pem())));
  @AutoClose private ExtensionServer extension;
  private final Client admin = server.client();

  @BeforeEach
  void register() {
    ConfigMap trust =
        await()
            .until(
                () -> admin.find(ConfigMap.TYPE, AuthenticationConfigMap.KEY), Optional::isPresent)
            .orElseThrow();
    extension =
        new ExtensionServer(
            server.context().vertx(), trust.data().get("requestheader-client-ca-file"));
    admin.createIfAbsent(Namespace.TYPE.named(ObjectKey.cluster("default")));
    admin.createIfAbsent(
        Service.TYPE
            .named(new ObjectKey("default", "things"))
            .editSpec(spec -> spec.withType("ExternalName").withExternalName("127.0.0.1")));
    admin.create(
        APIService.TYPE
            .named(THINGS)
            .editSpec(
                spec ->
                    spec.withGroup("things.test")
                        .withVersion("v1")
                        .withGroupPriorityMinimum(100)
                        .withVersionPriority(10)
                        .withCaBundle(extension.authority.pem().getBytes(UTF_8))
                        .editService(
                            service ->
                                service
                                    .withNamespace("default")
                                    .withName("things")
                                    .withPort(extension.listener.port()))));
    awaitReason("Passed");
  }

  @AfterEach
  void unregister() {
    admin.delete(APIService.TYPE, THINGS, DeleteOptions.EMPTY);
    await().until(() -> server.call("GET", ROOT, null).code() == 404);
  }

  @Test
  void aRequestArrivesAsItsUserAndWithoutItsCredentials() {
    Callers.grant(
        server, "ann", "[{verbs: [create], apiGroups: [things.test], resources: [things]}]");
    TestServer.Answer answer =
        Callers.call(
            server,
            "POST",
            ROOT + "/things?a=%2F",
            "{}",
            "Authorization",
            "Bearer " + AdminToken.ensure(admin),
            "Impersonate-User",
            "ann",
            "Impersonate-Extra-a%2Fb",
            "c",
            "X-Remote-Group",
            "system:masters");
    assertThat(answer.code()).isEqualTo(201);
    JsonObject seen = answer.json();
    assertThat(
            Stream.of(
                    "request",
                    "body",
                    "proxy",
                    "x-remote-user",
                    "x-remote-group",
                    "x-remote-extra-a%2fb")
                .map(seen::string))
        .containsExactly(
            "POST " + ROOT + "/things?a=%2F",
            "{}",
            "front-proxy-client",
            "ann",
            "system:authenticated",
            "c");
    assertThat(seen.keys()).doesNotContain("authorization", "impersonate-user");
    assertThat(Callers.call(server, "GET", ROOT + "/things", null).code()).isEqualTo(403);
    assertThat(server.call("GET", ROOT + "/moved", null).code()).isEqualTo(502);
  }

  @Test
  void itsRepliesAreSandboxedAndItSeesNoCookie() throws IOException {
    HttpCaller.Reply reply =
        server.open("POST", ROOT + "/things", new byte[] {'1'}, "Cookie", "a=b");
    assertThat(reply.header("Content-Security-Policy")).isEqualTo("sandbox allow-forms");
    assertThat(JsonReader.readObject(reply.body().readAllBytes()).keys())
        .contains("request")
        .doesNotContain("cookie");
    assertThat(server.call("GET", ROOT + "/things", null, "Service-Worker", "script").code())
        .isEqualTo(403);
  }

  @Test
  void itShowsInDiscoveryAndOpenApi() {
    assertThat(server.call("GET", "/apis", null).body()).contains("things.test/v1");
    assertThat(
            server
                .call("GET", "/apis/things.test", null)
                .json()
                .object("preferredVersion")
                .string("version"))
        .isEqualTo("v1");
    APIResourceDiscovery things = discovered().resources().getFirst();
    assertThat(
            List.of(
                things.resource(), things.scope(), things.subresources().getFirst().subresource()))
        .containsExactly("things", "Namespaced", "log");
    String url =
        server
            .call("GET", "/openapi/v3", null)
            .json()
            .object("paths")
            .object(ROOT.substring(1))
            .string("serverRelativeURL");
    assertThat(url).isEqualTo("/openapi/v3" + ROOT + "?hash=1");
    assertThat(server.call("GET", url, null).json().string("openapi")).isEqualTo("3.0.0");
  }

  @Test
  void aWatchIsStreamedAndEndsWithItsClient() throws Exception {
    try (InputStream in = server.open("GET", ROOT + "/watch/things", null).body()) {
      assertThat(new String(in.readNBytes(6), UTF_8)).isEqualTo("first\n");
    }
    await().until(() -> extension.watchEnded.getCount() == 0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"GET", "POST"})
  void anUpgradeCarriesBytesBothWays(String method) throws Exception {
    NetSocket socket = connect();
    Upgrades.Answer answer = upgrade(socket, method, "/things/a/console");
    assertThat(answer.status()).isEqualTo(101);
    AtomicReference<String> heard = new AtomicReference<>(answer.rest().toString());
    AtomicBoolean closed = new AtomicBoolean();
    socket
        .handler(bytes -> heard.updateAndGet(text -> text + bytes))
        .endHandler(_ -> closed.set(true))
        .resume();
    Futures.await(socket.write("ping"), PATIENCE);
    await().untilTrue(closed);
    assertThat(heard.get()).isEqualTo("system:serviceaccount:kube-system:kemudi-admin:ping");
  }

  @Test
  void aRefusedUpgradeLeavesNoTunnel() throws Exception {
    NetSocket socket = connect();
    assertThat(upgrade(socket, "GET", "/things/a/plain").status()).isEqualTo(204);
    socket.resume();
    MultiMap anonymous = MultiMap.caseInsensitiveMultiMap().add("Host", "api");
    assertThat(Upgrades.ask(socket, "GET", ROOT + "/things", anonymous).status()).isEqualTo(403);
  }

  private static NetSocket connect() throws IOException {
    return Futures.await(sockets.connect(server.url().getPort(), "127.0.0.1"), PATIENCE);
  }

  private Upgrades.Answer upgrade(NetSocket socket, String method, String path) throws IOException {
    MultiMap headers =
        MultiMap.caseInsensitiveMultiMap()
            .add("Host", "api")
            .add("Connection", "Upgrade")
            .add("Upgrade", "echo")
            .add("Authorization", "Bearer " + AdminToken.ensure(admin));
    return Upgrades.ask(socket, method, ROOT + path, headers);
  }

  @Test
  void aBackendThatGoesDownIsStaleAndSaysWhy() {
    extension.listener.close();
    assertThat(server.call("GET", ROOT + "/things", null).code()).isEqualTo(503);
    await()
        .until(
            () -> {
              server.timers().advance(Duration.ofSeconds(30));
              return reason().equals("FailedDiscoveryCheck");
            });
    assertThat(discovered().freshness()).isEqualTo("Stale");
    assertThat(server.call("GET", ROOT, null).json().string("message"))
        .contains("v1.things.test is unavailable", "things.default.svc");
  }

  @Test
  void theBackendsCertificateIsChecked() {
    String good = extension.authority.pem();
    for (String bundle : List.of(server.context().authority().pem(), "not a certificate")) {
      change(spec -> spec.withCaBundle(bundle.getBytes(UTF_8)));
      awaitReason("FailedDiscoveryCheck");
      change(spec -> spec.withCaBundle(good.getBytes(UTF_8)));
      awaitReason("Passed");
    }
    change(spec -> spec.editService(service -> service.withName("other")));
    awaitReason("ServiceNotFound");
    server.create(
        Service.TYPE,
        "{metadata: {name: other}, spec: {type: ExternalName, externalName: 127.0.0.1}}");
    awaitReason("FailedDiscoveryCheck"); // the certificate has another name
    change(
        spec ->
            new APIServiceSpec(spec.json().without("caBundle")).withInsecureSkipTLSVerify(true));
    awaitReason("Passed");
  }

  @Test
  void localGroupsAreListedAndPutBack() {
    ObjectKey apps = ObjectKey.cluster("v1.apps");
    await().until(() -> admin.delete(APIService.TYPE, apps, DeleteOptions.EMPTY));
    APIService restored =
        await().until(() -> admin.find(APIService.TYPE, apps), Optional::isPresent).orElseThrow();
    assertThat(restored.status().conditions().getFirst().reason()).isEqualTo("Local");
    assertThat(
            refusal(
                () ->
                    server.create(
                        APIService.TYPE,
                        "{metadata: {name: a}, spec: {group: b, version: v1, service: {}}}")))
        .contains(
            "metadata.name",
            "spec.groupPriorityMinimum",
            "spec.versionPriority",
            "spec.service.namespace",
            "spec.service.name");
  }

  private void change(UnaryOperator<APIServiceSpec> change) {
    await() // its status is being written meanwhile
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsMatching(e -> e instanceof ApiException refusal && refusal.isConflict())
        .untilAsserted(() -> admin.update(admin.get(APIService.TYPE, THINGS).editSpec(change)));
  }

  private void awaitReason(String wanted) {
    await()
        .untilAsserted(
            () ->
                assertThat(reason())
                    .as(admin.get(APIService.TYPE, THINGS).status().toString())
                    .isEqualTo(wanted));
  }

  private String reason() {
    return admin.get(APIService.TYPE, THINGS).status().conditions().stream()
        .map(APIServiceCondition::reason)
        .collect(joining());
  }

  private static APIVersionDiscovery discovered() {
    JsonObject all =
        server
            .call(
                "GET",
                "/apis",
                null,
                "Accept",
                "application/json;g=apidiscovery.k8s.io;v=v2;as=APIGroupDiscoveryList")
            .json();
    return new APIGroupDiscoveryList(all).items().getLast().versions().getFirst();
  }
}
