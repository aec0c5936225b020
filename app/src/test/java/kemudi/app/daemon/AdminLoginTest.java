package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import kemudi.app.login.Applicant;
import kemudi.app.login.Home;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.model.host.Layout;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.server.TestServer;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.credentials.Registrar;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdminLoginTest {
  @AutoClose private final TestServer server = TestServer.api();
  private final Layout layout = server.context().config().layout();
  private final Registrar registrar = server.plane().credentials();
  private final CredentialsDesk desk = new CredentialsDesk(registrar, server.plane().audit());
  @TempDir Path home;

  /// As a daemon that has just started.
  private Identity kept() throws IOException {
    new AdminLogin(layout, "a", server.plane()).keep(IpAddress.LOOPBACK);
    return Kubeconfig.read(Kubeconfig.adminFile(layout)).identity();
  }

  private Identity logIn() throws IOException {
    Identity identity = kept();
    new Logins(layout, _ -> {}).add(new Home(home), Kubeconfig.of("127.0.0.1", 6443, identity), "");
    return identity;
  }

  private Identity inHome() throws IOException {
    return Kubeconfig.read(home.resolve(".kube/config")).identity();
  }

  @Test
  void itOutlivesARestartAndIsRenewedInHomesAlsoOnceExpired() throws IOException {
    Identity first = logIn();
    assertThat(kept()).isEqualTo(first);
    server.timers().advance(Duration.ofDays(500));
    assertThat(kept()).isNotEqualTo(first).isEqualTo(inHome());
    assertThat(registrar.list())
        .extracting(Credential::note)
        .containsExactly("admin.kubeconfig on a");
  }

  @Test
  void aRevokedOneIsReplacedForRootAlone() throws IOException {
    Identity first = logIn();
    desk.revoke(JsonObject.of("user", "kemudi-admin"));
    assertThat(kept()).isNotEqualTo(first);
    assertThat(registrar.list())
        .extracting(Credential::revoked)
        .containsExactlyInAnyOrder(true, false);
    server.timers().advance(Duration.ofDays(300));
    kept();
    assertThat(inHome()).isEqualTo(first);
  }

  @Test
  void aDamagedOrForeignFileIsWrittenAnew() throws IOException {
    kept();
    Identity foreign =
        CertificateAuthority.create("other", server.timers()).client(Applicant.ADMIN);
    for (String text : List.of("{", Kubeconfig.of("127.0.0.1", 6443, foreign).text())) {
      Files.writeString(Kubeconfig.adminFile(layout), text);
      assertThat(kept().key()).isNotEqualTo(foreign.key()).contains("PRIVATE KEY");
    }
  }

  @Test
  void aMistakeIssuesAndRevokesNothing() throws IOException {
    kept();
    String id = registrar.list().getFirst().id();
    assertThatThrownBy(
            () -> desk.revoke(JsonObject.of("ids", JsonArray.ofStrings(List.of(id, "cert-0")))))
        .hasMessageContaining("no credential \"cert-0\"");
    Duration day = Duration.ofDays(1);
    assertThatThrownBy(
            () -> desk.issue(new Applicant("ana", List.of(), day, "shop", "edit"), server.client()))
        .hasMessageContaining("no namespace shop");
    assertThatThrownBy(
            () ->
                desk.issue(
                    new Applicant("ana", List.of(), day, "default", "boss"), server.client()))
        .hasMessageContaining("no ClusterRole \"boss\"");
    assertThatThrownBy(() -> new Applicant("ana", List.of("system:masters"), day, "", ""))
        .hasMessageContaining("cannot name a group");
    assertThat(registrar.list()).extracting(Credential::revoked).containsExactly(false);
  }
}
