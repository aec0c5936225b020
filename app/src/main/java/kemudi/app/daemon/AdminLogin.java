package kemudi.app.daemon;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.Optional;
import kemudi.app.login.Applicant;
import kemudi.app.login.Kubeconfig;
import kemudi.app.login.Logins;
import kemudi.app.machine.FileFailures;
import kemudi.model.client.ApiException;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;
import kemudi.server.ControlPlane;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps a good certificate in the administrator's kubeconfig, and in the homes that `up` gave it
/// to. The same one outlives restarts, so that revoking it ends every copy.
final class AdminLogin {
  private static final Logger LOG = LoggerFactory.getLogger(AdminLogin.class);

  private final Layout layout;
  private final String serverName;
  private final ControlPlane server;
  private @Nullable Kubeconfig written;
  private boolean listed;

  AdminLogin(Layout layout, String serverName, ControlPlane server) {
    this.layout = layout;
    this.serverName = serverName;
    this.server = server;
  }

  /// Call it now and then, with where the API is.
  void keep(IpAddress address) {
    Optional<Identity> held = written == null ? found() : Optional.of(written.identity());
    Optional<Identity> unrevoked =
        held.filter(
            each ->
                !server.credentials().isRevoked(Serials.idOf(Pem.certificate(each.certificate()))));
    Identity login =
        unrevoked
            .filter(each -> !server.authority().isDue(each))
            .orElseGet(() -> server.authority().client(Applicant.ADMIN));
    Kubeconfig wanted = Kubeconfig.of(address.toString(), server.port(), login);
    boolean changed = !wanted.equals(written);
    if (changed || !listed) {
      list(login);
    }
    try {
      if (changed) {
        SafeFiles.writeSecret(Kubeconfig.adminFile(layout), wanted.text());
        written = wanted;
      }
      // A home whose login was revoked may be the reason for that, and gets no new one.
      if (unrevoked.isPresent() && !unrevoked.get().equals(login)) {
        new Logins(layout, note -> LOG.warn("{}", note)).renewAll(unrevoked.get(), login);
        LOG.info("the administrator has a new certificate");
      }
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
  }

  /// A store that takes no write must not keep root out, who is needed to mend it.
  private void list(Identity login) {
    listed = false;
    try {
      server.credentials().note(login, "admin.kubeconfig on " + serverName);
      listed = true;
    } catch (ApiException | Problem e) {
      LOG.debug("the administrator's certificate is not listed yet", e);
    }
  }

  private Optional<Identity> found() {
    try {
      Identity found = Kubeconfig.read(Kubeconfig.adminFile(layout)).identity();
      X509Certificate certificate = Pem.certificate(found.certificate());
      certificate.verify(server.authority().certificate().getPublicKey());
      return Optional.of(new Identity(found.certificate(), found.key(), server.authority().pem()))
          .filter(
              _ ->
                  Subject.of(certificate).equals(Applicant.ADMIN)
                      && found.key().contains("PRIVATE KEY"));
    } catch (IOException | Problem | GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty(); // missing, damaged, or of another cluster
    }
  }
}
