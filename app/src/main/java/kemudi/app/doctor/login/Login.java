package kemudi.app.doctor.login;

import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Trail;
import kemudi.model.client.RemoteClient;

/// How far a kubeconfig led.
///
/// @param client present if the API knows the caller; theirs to close
/// @param namespace the context's, else `default`
/// @param host the server's, or "" if the kubeconfig did not get as far as naming one
public record Login(Trail trail, Optional<RemoteClient> client, String namespace, String host)
    implements AutoCloseable {
  /// The findings that a fault on the server's own machine would explain.
  public List<Finding> serverFaults() {
    return trail.findings().stream()
        .filter(finding -> finding.object().kind().equals("server"))
        .toList();
  }

  @Override
  public void close() {
    client.ifPresent(RemoteClient::close);
  }
}
