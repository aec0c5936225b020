package kemudi.app.dashboard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import kemudi.app.dashboard.Visited.Answer;
import kemudi.app.dashboard.Visited.Tab;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.client.Call;
import kemudi.model.client.Verb;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.auth.session.Sessions;
import kemudi.server.auth.token.AdminToken;
import kemudi.server.credentials.Registrar;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

/// Who gets in, by what, and for how long.
class GateTest {
  private static final String SECRETS = "k8s/api/v1/secrets";

  @TempDir static Path folder;
  private static Visited site;

  @BeforeAll
  static void start() {
    site = new Visited(folder);
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  private static ServiceAccount viewingAccount() {
    String namespace = site.server.newNamespace();
    site.create(
        RoleBinding.TYPE,
        namespace,
        "{metadata: {name: v}, roleRef: {kind: ClusterRole, name: view}, subjects: [{kind: ServiceAccount, name: app, namespace: %s}]}"
            .formatted(namespace));
    return site.create(ServiceAccount.TYPE, namespace, "metadata: {name: app}");
  }

  private static String tokenOf(ServiceAccount account) {
    return site.admin
        .send(
            Call.of(Verb.CREATE, ServiceAccount.TYPE, account.key())
                .withSubresource("token")
                .withBody(YamlReader.readObject("spec: {expirationSeconds: 600}")))
        .object("status")
        .string("token");
  }

  private static void revoke(String user, Credential.Kind kind) {
    Registrar registrar = site.server.plane.credentials();
    registrar.list().stream()
        .filter(each -> each.user().equals(user) && each.kind() == kind)
        .forEach(registrar::revoke);
  }

  private static void assertEnded(Tab tab, CompletableFuture<Void> watch) {
    await().atMost(Duration.ofSeconds(30)).until(watch::isDone);
    assertThat(tab.get("session").status()).isEqualTo(401);
    assertThat(tab.get("k8s/version").status()).isEqualTo(401);
  }

  @Test
  void aCodeWorksOnceAndSetsAGuardedCookie() {
    String code = site.code(User.of("ana"));
    List<Answer> answers =
        Stream.generate(() -> code)
            .limit(6)
            .gather(Gatherers.mapConcurrent(6, each -> site.offer("code", each)))
            .sorted(Comparator.comparingInt(Answer::status))
            .toList();
    assertThat(answers).extracting(Answer::status).containsExactly(200, 401, 401, 401, 401, 401);
    assertThat(answers.getFirst().object().string("user")).isEqualTo("ana");
    assertThat(answers.getFirst().reply().header("Set-Cookie").split("; "))
        .contains("HttpOnly", "Secure", "SameSite=Strict", "Path=/dashboard/-/");
    assertThat(answers.getLast().refusal()).contains("has been used", "kemudi dashboard");
  }

  @Test
  void aCodeExpires() {
    String code = site.code(User.of("late"));
    site.server.timers.advance(Sessions.CODE_LIFE);
    assertThat(site.offer("code", code).status()).isEqualTo(401);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"token": "guess"}               | 401 The cluster does not accept this token
          {"code": "../x"}                 | 401 This link has been used
          {}                               | 400 Give either
          {"code": "a", "token": "b"}      | 400 Give either
          [                                | 400 invalid JSON
          """)
  void aBadSignInIsToldWhy(String body, String refusal) {
    Answer answer = site.stranger().call("POST", "session", body);
    assertThat(answer.refusal()).startsWith(refusal);
    assertThat(answer.reply().header("Set-Cookie")).isEmpty();
  }

  @Test
  void neitherHalfOfTheKeyGrantsAnythingAlone() {
    Tab tab = site.asAdministrator();
    String anothers = site.asAdministrator().headers.get(Gate.SECRET);
    for (String path : List.of("session", "overview", "settings", "depot/v2/_catalog", SECRETS)) {
      assertThat(tab.get(path).status()).as(path).isEqualTo(200);
      assertThat(tab.with(Gate.SECRET, null).get(path).status()).as(path).isEqualTo(401);
      assertThat(tab.with(Gate.SECRET, anothers).get(path).status()).as(path).isEqualTo(401);
      assertThat(tab.with("Cookie", null).get(path).status()).as(path).isEqualTo(401);
    }
  }

  @Test
  void aSessionIsNothingToTheKubernetesApi() {
    Tab tab = site.asAdministrator();
    assertThat(tab.get("/api/v1/secrets").refusal()).startsWith("403").contains("system:anonymous");
    for (String half :
        List.of(tab.headers.get(Gate.SECRET), tab.headers.get("Cookie").replaceFirst(".*=", ""))) {
      assertThat(tab.with("Authorization", "Bearer " + half).get("/api/v1/secrets").status())
          .isEqualTo(401);
    }
  }

  @Test
  void aCookieThatAnotherPortHasAddedDoesNoHarm() {
    Tab tab = site.asAdministrator();
    String own = tab.headers.get("Cookie");
    assertThat(tab.with("Cookie", "a; " + own + "x; " + own).get("session").status())
        .isEqualTo(200);
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(strings = {"https://127.0.0.1:30080", "https://example.com", "null"})
  void anotherOriginCanNeitherWriteNorOpenASocketNorSignIn(String origin) {
    Tab own = site.asAdministrator();
    Tab other = own.with("Origin", origin);
    String code = site.code(User.of("bo"));
    assertThat(
            List.of(
                other.call(
                    "POST", "k8s/api/v1/namespaces", "{\"metadata\": {\"name\": \"forged\"}}"),
                other.call("DELETE", "session", null),
                other.call("POST", "session", JsonObject.of("code", code).toString()),
                openSocket(other, "default")))
        .allSatisfy(answer -> assertThat(answer.refusal()).startsWith("403 Only the dashboard's"));
    assertThat(own.with("Sec-Fetch-Site", "same-site").get(SECRETS).status()).isEqualTo(403);
    assertThat(own.get("k8s/api/v1/namespaces/forged").status()).isEqualTo(404);
    assertThat(site.offer("code", code).status()).isEqualTo(200);
  }

  private static Answer openSocket(Tab tab, String namespace) {
    return tab.with("Upgrade", "websocket")
        .with(
            "Sec-WebSocket-Protocol",
            "v5.channel.k8s.io, secret.kemudi." + tab.headers.get(Gate.SECRET))
        .with(Gate.SECRET, null)
        .get("k8s/api/v1/namespaces/" + namespace + "/pods/absent/exec?command=sh&stdout=1");
  }

  @Test
  void aSocketShowsItsSecretAsASubprotocolAndNeedsTheRightToRunCommands() {
    String namespace = site.server.newNamespace();
    Tab editor = site.as("edit", namespace);
    assertThat(openSocket(editor, namespace).refusal()).isEqualTo("404 pods \"absent\" not found");
    assertThat(openSocket(editor.with(Gate.SECRET, ""), namespace).status()).isEqualTo(401);
    assertThat(openSocket(site.as("view", namespace), namespace).status()).isEqualTo(403);
  }

  @Test
  void requestsPassRbacAndAreAuditedAsTheUser() throws IOException {
    String namespace = site.server.newNamespace();
    String maps = "k8s/api/v1/namespaces/" + namespace + "/configmaps";
    String map = "{\"metadata\": {\"name\": \"a\"}}";
    Tab viewer = site.as("view", namespace);
    assertThat(viewer.get(maps).status()).isEqualTo(200);
    assertThat(
            viewer
                .with("Impersonate-User", "x")
                .with("Impersonate-Group", User.MASTERS)
                .call("POST", maps, map)
                .refusal())
        .startsWith("403")
        .contains("view-of-" + namespace);
    Tab editor = site.as("edit", namespace);
    assertThat(editor.call("POST", maps, map).status()).isEqualTo(201);
    await()
        .untilAsserted(
            () -> {
              assertThat(site.deedsOf("view-of-" + namespace))
                  .containsExactly("create credentials 200", "create configmaps 403");
              assertThat(site.deedsOf("edit-of-" + namespace))
                  .containsExactly("create credentials 200", "create configmaps 201");
            });
    assertThat(site.audited().toString()).doesNotContain(editor.headers.get(Gate.SECRET));
  }

  @Test
  void aRequestHoldsAPlaceInTheThrottle() {
    assertThat(site.asAdministrator().get("k8s/metrics").body())
        .containsPattern("(?m)^\\S+requests\"} [1-9]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "namespaces/default/pods/p/proxy/",
        "namespaces/default/services/kubernetes/%70roxy/",
        "nodes/n/proxy/probe"
      })
  void nothingIsProxiedIntoTheDashboardsOrigin(String path) {
    assertThat(site.asAdministrator().get("k8s/api/v1/" + path).refusal())
        .startsWith("403 The dashboard does not proxy");
  }

  @Test
  void signingOutEndsTheSessionAndItsStreams() throws IOException {
    Tab tab = site.asAdministrator();
    Tab other = site.asAdministrator();
    var watch = tab.watch("default");
    var others = other.watch("default");
    assertThat(tab.call("DELETE", "session", null).reply().header("Set-Cookie"))
        .contains("Max-Age=0");
    assertEnded(tab, watch);
    assertThat(others).isNotDone();
  }

  @Test
  void aSessionExpires() throws IOException {
    Tab tab = site.asAdministrator();
    var watch = tab.watch("default");
    site.server.timers.advance(Sessions.LIFE.minusMinutes(1));
    assertThat(tab.get("session").status()).isEqualTo(200);
    site.server.timers.advance(Duration.ofMinutes(2));
    assertEnded(tab, watch);
  }

  @Test
  void revokingAUserEndsTheirSessionsAndLinks() throws IOException {
    User user = User.of("cy", User.MASTERS);
    Tab tab = site.as(user);
    String code = site.code(user);
    var watch = tab.watch("default");
    revoke("cy", Credential.Kind.DASHBOARD);
    assertEnded(tab, watch);
    assertThat(site.offer("code", code).status()).isEqualTo(401);
  }

  @Test
  void aSessionEndsWhenItsTokenIsRevoked() throws IOException {
    ServiceAccount account = viewingAccount();
    String token = AdminToken.lastingTokenOf(site.admin, account.key());
    Tab tab =
        site.signIn("token", "Bearer " + token.substring(0, 70) + "\r\n" + token.substring(70));
    var watch = tab.watch(account.namespace());
    revoke(tab.get("session").object().string("user"), Credential.Kind.TOKEN);
    assertEnded(tab, watch);
  }

  @Test
  void aSessionEndsWithItsTokensAccount() throws IOException {
    ServiceAccount account = viewingAccount();
    Tab tab = site.signIn("token", tokenOf(account));
    var watch = tab.watch(account.namespace());
    site.admin.delete(account);
    assertEnded(tab, watch);
  }

  @Test
  void aSessionEndsWhenItsTokenExpires() throws IOException {
    ServiceAccount account = viewingAccount();
    Tab tab = site.signIn("token", tokenOf(account));
    var watch = tab.watch(account.namespace());
    site.server.timers.advance(Duration.ofMinutes(12));
    assertEnded(tab, watch);
  }

  @Test
  void oneSessionTooManyEndsTheUsersOldest() {
    List<Tab> tabs = new ArrayList<>();
    for (int i = 0; i <= Sessions.MOST_PER_USER; i++) {
      tabs.add(site.as(User.of("di")));
      site.server.timers.advance(Duration.ofSeconds(1));
    }
    assertThat(tabs.stream().filter(tab -> tab.get("session").status() == 401))
        .containsExactly(tabs.getFirst());
  }

  @Test
  void whenTheClusterHasTooManyOnlyALinkBeginsAnother() {
    String token = tokenOf(viewingAccount());
    IntStream.range(0, Sessions.MOST).forEach(number -> site.code(User.of("guest" + number)));
    assertThat(site.offer("token", token).refusal()).startsWith("429").contains("limit");
    assertThat(site.asAdministrator().get("session").status()).isEqualTo(200);
    site.server.timers.advance(Sessions.CODE_LIFE);
    assertThat(site.offer("token", token).status()).isEqualTo(200);
  }

  @Test
  void theStoreHoldsNothingThatSignsInAndNobodyCanWriteASessionThere() {
    String token = tokenOf(viewingAccount());
    Tab tab = site.signIn("token", token);
    String code = site.code(User.of("ed"));
    List<ConfigMap> records = site.admin.list(ConfigMap.TYPE, Sessions.ALL).items();
    assertThat(records.toString())
        .contains("sealedToken")
        .doesNotContain(
            token,
            code,
            tab.headers.get(Gate.SECRET),
            tab.headers.get("Cookie").replaceFirst(".*=", ""));
    String forged =
        records
            .getFirst()
            .editMetadata(its -> its.withName(its.name() + "0").withResourceVersion("").withUid(""))
            .json()
            .toString();
    assertThat(
            site.asAdministrator()
                .call("POST", "k8s/api/v1/namespaces/kube-system/configmaps", forged)
                .status())
        .isEqualTo(403);
  }

  @Test
  void aSessionOutlastsARestart(@TempDir Path own) {
    Tab before;
    try (Visited first = new Visited(own)) {
      before = first.as(User.of("fay"));
    }
    try (Visited second = new Visited(own)) {
      Tab after =
          second
              .stranger()
              .with("Cookie", before.headers.get("Cookie"))
              .with(Gate.SECRET, before.headers.get(Gate.SECRET));
      assertThat(after.get("session").object().string("user")).isEqualTo("fay");
    }
  }
}
