package kemudi.app.doctor.login;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.FutureTask;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.TextForm;
import kemudi.app.doctor.report.Verdict;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.json.YamlReader;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/// Kubeconfigs against a real server on loopback.
class LoginWalkTest {
  private static final String USER = "(?s)client-certificate-data.*";

  @AutoClose private static final TestServer server = TestServer.api();
  @AutoClose private static final EventLoops loops = new EventLoops();
  private static final Identity ann = server.context().authority().client(Subject.of("ann"));
  private static final Identity stranger =
      CertificateAuthority.create("other", server.timers()).client(Subject.of("eve"));

  @TempDir Path folder;
  private Instant now = server.timers().instant();

  private static String config(Identity who) {
    return """
      apiVersion: v1
      kind: Config
      current-context: home
      clusters:
      - name: c
        cluster:
          server: %s
          certificate-authority-data: %s
      contexts:
      - name: home
        context: {cluster: c, user: u, namespace: shop}
      users:
      - name: u
        user:
          client-certificate-data: %s
          client-key-data: %s
      """
        .formatted(
            server.url(), base64(who.authority()), base64(who.certificate()), base64(who.key()));
  }

  private static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  private Path save(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Login walk(Choice choice) {
    try (Login login = LoginWalk.of(choice, Map.of(), loops.vertx(), () -> now)) {
      return login;
    }
  }

  private Login walk(String text) throws IOException {
    return walk(Choice.of(save("config", text)));
  }

  private static void assertLoggedIn(Login login, String user) {
    assertThat(login.trail().findings()).isEmpty();
    assertThat(login.trail().steps().getLast().verdict())
        .isEqualTo(new Verdict.Sound("as " + user));
  }

  private static void assertFinds(Login login, String code, String words) {
    Diagnosis diagnosis = new Diagnosis(List.of(login.trail()));
    assertThat(diagnosis.causes()).extracting(cause -> cause.code().text()).containsExactly(code);
    assertThat(TextForm.of(diagnosis))
        .contains(words)
        .doesNotContain(base64(ann.key()).substring(40, 70), "s3cret");
  }

  private static Arguments row(String code, String words, String pattern, String replacement) {
    return Arguments.of(code, words, pattern, replacement);
  }

  static List<Arguments> faults() {
    String key = "client-key-data: .*";
    String authority = "certificate-authority-data: .*";
    return List.of(
        row("kubeconfig-key-twice", "The key kind is given twice", "\\z", "kind: Config\n"),
        row("kubeconfig-key-twice", "Its kind is \"User\"", "\\z", "kind: User\n"),
        row("kubeconfig-key-twice", "user \"u\" twice", "\\z", "- name: u\n  user: {}\n"),
        row("kubeconfig-key-twice", "2 YAML documents", "\\z", "---\nkind: Config\n"),
        row("kubeconfig-key-unknown", "current_context", "current-context", "current_context"),
        row("kubeconfig-key-unknown", "namespaces of context", "namespace:", "namespaces:"),
        row("kubeconfig-unreadable", "line 7", "    server", "\tserver"),
        row("kubeconfig-unreadable", "must be a list", "- name: c\n", "  name: c\n"),
        row("kubeconfig-unreadable", "indented under `user:`", "    client-", "  client-"),
        row("kubeconfig-unreadable", "ann.key, which cannot be read", key, "client-key: ann.key"),
        row("kubeconfig-incomplete", "config use-context home", "current-context.*", ""),
        row("kubeconfig-incomplete", "no context \"work\"", "context: home", "context: work"),
        row("kubeconfig-incomplete", "set-context home --cluster=c", "cluster: c,", "cluster: d,"),
        row("kubeconfig-incomplete", "names no user", "user: u,", ""),
        row("kubeconfig-incomplete", "but no client-key", key, ""),
        row("kubeconfig-incomplete", "neither a client certificate nor a token", USER, ""),
        row("kubeconfig-bad-value", "not valid base64", key, "$0!"),
        row("kubeconfig-bad-value", "must be a file's path", "client-key-data", "client-key"),
        row(
            "kubeconfig-bad-value",
            "no PEM block of a private key",
            key,
            "client-key-data: " + base64(ann.certificate())),
        row(
            "kubeconfig-bad-value",
            "no PEM block of type CERT",
            authority,
            "certificate-authority-data: AAAA"),
        row(
            "kubeconfig-bad-value",
            "is set beside",
            authority,
            "$0\n    insecure-skip-tls-verify: true"),
        row("kubeconfig-bad-value", "only TLS", "https:", "http:"),
        row("kubeconfig-bad-value", "is no URL", "https://.*", "https://ann:s3cret@a b"),
        row("kubeconfig-bad-value", "has a space", USER, "token: Bearer s3cret"),
        row(
            "login-key-mismatch",
            "not the key of the certificate of ann",
            key,
            "client-key-data: " + base64(stranger.key())),
        row("login-rejected", "does not accept the token", USER, "token: s3cret"),
        row(
            "login-expired",
            "expired at 1970-01-01T00:01:00Z",
            USER,
            "token: a." + base64("{\"exp\":60}") + ".s3cret"),
        row(
            "server-foreign",
            "signed by CN=kemudi-ca",
            authority,
            "certificate-authority-data: " + base64(stranger.authority())),
        row("server-foreign", "has no certificate-authority", authority, ""),
        row(
            "server-name-uncertified",
            "kemudi config set public-address k8s.test",
            authority,
            "$0\n    tls-server-name: k8s.test"));
  }

  @ParameterizedTest(name = "{0}: {1}")
  @MethodSource("faults")
  void aFaultIsNamedWithoutASecret(String code, String words, String pattern, String replacement)
      throws IOException {
    assertFinds(walk(config(ann).replaceAll(pattern, replacement)), code, words);
  }

  @Test
  void filesAsPeopleSaveThemReadLikeACleanOne() throws IOException {
    String clean = config(ann);
    for (String text :
        List.of(
            clean,
            "\uFEFF" + clean.replace("\n", "  \r\n"),
            "# mine\n---\n" + clean + "---\n",
            clean.replace("https://", ""),
            clean.replaceAll("(client-key-data: )(.{64})", "$1|\n      $2\n      "),
            clean.replaceAll("certificate-authority-data.*", "insecure-skip-tls-verify: true"),
            clean.replaceAll("certificate-authority-data.*", "$0\n    tls-server-name: kubernetes"),
            YamlReader.readObject(clean).toString())) {
      assertLoggedIn(walk(text), "ann");
    }
    assertLoggedIn(
        walk(Choice.of(Files.writeString(folder.resolve("wide"), clean, UTF_16))), "ann");
  }

  @Test
  void filesAreFoundBesideTheKubeconfigAndKeysMayBeRsa() throws Exception {
    KeyPair keys = KeyPairGenerator.getInstance("RSA").generateKeyPair();
    save("pki/ca.crt", stranger.authority() + ann.authority());
    save(
        "pki/bob.crt",
        "Subject: bob\r\n"
            + server.context().authority().certifyClient(Subject.of("bob"), keys.getPublic()));
    save("pki/bob.key", Pem.of(keys.getPrivate()).replace("\n", "\r\n"));
    assertLoggedIn(
        walk(
            config(ann)
                .replaceAll("authority-data.*", "authority: pki/ca.crt")
                .replaceAll(USER, "client-certificate: pki/bob.crt\n    client-key: pki/bob.key")),
        "bob");
  }

  @Test
  void aTokenServesUntilItsAccountIsDeleted() throws IOException {
    ServiceAccount account = server.create(ServiceAccount.TYPE, "metadata: {name: robot}");
    save(
        "token",
        server
                .call(
                    "POST",
                    "/api/v1/namespaces/default/serviceaccounts/robot/token",
                    "{\"spec\":{}}",
                    "Content-Type",
                    "application/json")
                .json()
                .object("status")
                .string("token")
            + "\n");
    String text = config(ann).replaceAll(USER, "tokenFile: token");
    assertLoggedIn(walk(text), "system:serviceaccount:default:robot");
    server.client().delete(ServiceAccount.TYPE, account.key(), DeleteOptions.EMPTY);
    assertFinds(walk(text), "login-rejected", "its account was deleted");
  }

  @Test
  void impersonationIsKept() throws IOException {
    Identity root = server.context().authority().client(Subject.of("root", "system:masters"));
    assertLoggedIn(walk(config(root) + "    as: carol\n    as-groups: [a, b]\n"), "carol");
  }

  @Test
  void aPluginIsNotRun() throws IOException {
    Login login =
        walk(
            config(ann)
                .replaceAll(USER, "exec: {command: touch, args: [" + folder.resolve("ran") + "]}"));
    assertThat(login.trail().doubts()).singleElement().asString().contains("plugin");
    assertThat(folder.resolve("ran")).doesNotExist();
  }

  @Test
  void aCertificateOfAnotherClusterOrPastItsTimeIsNamed() throws IOException {
    assertFinds(
        walk(config(new Identity(stranger.certificate(), stranger.key(), ann.authority()))),
        "login-foreign",
        "certificate of eve");
    now = now.plus(Duration.ofDays(360));
    assertFinds(walk(config(ann)), "login-expiring", "expires at");
    now = now.plus(Duration.ofDays(10));
    assertFinds(walk(config(ann)), "login-expired", "expired at");
  }

  @Test
  void aPortThatIsSilentOrClosedIsNamed() throws IOException {
    String text;
    try (ServerSocket mute = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      text =
          config(ann).replace(server.url().toString(), "https://127.0.0.1:" + mute.getLocalPort());
      assertFinds(walk(text), "server-silent", "TLS gets no answer");
    }
    assertFinds(walk(text), "server-refuses", "own port is 6443");
  }

  @Test
  void aProxyThatRefusesIsNamedAndPassedBy() throws IOException {
    try (ServerSocket proxy = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
      Thread.startVirtualThread(
          new FutureTask<>(
              () -> {
                while (true) {
                  try (Socket caller = proxy.accept()) {
                    var _ = caller.getInputStream().read(new byte[4096]);
                    caller
                        .getOutputStream()
                        .write("HTTP/1.1 403 Forbidden\r\n\r\n".getBytes(UTF_8));
                  }
                }
              }));
      String url = "http://ann:s3cret@127.0.0.1:" + proxy.getLocalPort();
      Login login =
          walk(config(ann).replace("    server:", "    proxy-url: " + url + "\n    server:"));
      assertFinds(login, "proxy-in-the-way", "403 Forbidden");
      assertThat(login.client()).isPresent();

      Server far =
          Server.of(
              new Entry(folder, "cluster", "c", JsonObject.of("server", "https://k8s.test:6443")));
      assertThat(Proxy.toward(far, Map.of("https_proxy", url, "NO_PROXY", ".test"))).isEmpty();
      Finding found =
          Proxy.toward(far, Map.of("https_proxy", url))
              .orElseThrow()
              .obstruction(far, Duration.ofSeconds(30))
              .orElseThrow();
      assertThat(found.cause()).startsWith("https_proxy sends");
      assertThat(found.fix()).startsWith("export NO_PROXY=").endsWith(",k8s.test");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          127.0.0.1 | '' | true
          10.10.0.1 | '' | false
          10.10.0.1 | a, 10.0.0.0/8 | true
          10.10.0.1 | 10.10.0.1:6443 | true
          10.10.0.1 | 10.10.0.1:80,0.1,10.10.* | false
          a.lan.test | LAN.test | true
          plan.test | lan.test | false
          lan.test | .lan.test | false
          lan.test | * | true
          """)
  void noProxyReadsAsInKubectl(String host, String noProxy, boolean exempt) {
    assertThat(Proxy.isExempt(host, 6443, noProxy)).isEqualTo(exempt);
  }

  @Test
  void theFirstOfSeveralFilesWinsAndAContextMayBeChosen() throws IOException {
    Path first =
        save(
            "first",
            "current-context: work\ncontexts: [{name: work, context: {cluster: c, user: u}}]");
    Map<String, String> environment =
        Map.of(
            "KUBECONFIG",
            folder.resolve("absent") + "::" + first + ":" + save("second", config(ann)));
    Login current = walk(Choice.of(Optional.empty(), "", environment, folder));
    assertLoggedIn(current, "ann");
    assertThat(current.namespace()).isEqualTo("default");
    assertThat(walk(Choice.of(Optional.empty(), "home", environment, folder)).namespace())
        .isEqualTo("shop");
    assertFinds(
        walk(Choice.of(Optional.of(folder.resolve("absent")), "", environment, folder)),
        "kubeconfig-missing",
        "There is no file");
  }

  @Test
  void theAdministratorsServesOnlyThoseWhoHaveNoneOfTheirOwn() throws IOException {
    Map<String, String> environment = Map.of("HOME", folder.toString());
    Path admin = folder.resolve("admin");
    assertThat(Choice.of(Optional.empty(), "", environment, admin).files()).isEmpty();
    save("admin", config(ann));
    save(".kube/config", "kind: Config\nclusters: []\ncurrent-context: ''");
    assertThat(Choice.of(Optional.empty(), "", environment, admin).files()).containsExactly(admin);
    Path own = save(".kube/config", config(ann));
    assertThat(Choice.of(Optional.empty(), "", environment, admin).files()).containsExactly(own);
  }
}
