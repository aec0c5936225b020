package kemudi.server.credentials;

import java.time.Duration;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Secret;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.auth.ledger.Ledger;
import kemudi.server.auth.session.Sessions;
import kemudi.server.auth.token.TokenSecrets;
import kemudi.server.join.JoinTokens;
import kemudi.server.join.Workers;

/// One list of all credentials, and the way to end each. What a user can mend is thrown as a
/// [Problem].
public final class Registrar {
  /// @param embodiment the object that makes it good, if it is not a certificate
  private record Listed(Credential credential, Optional<Resource<?>> embodiment) {}

  private final Ledger ledger;
  private final Client client;
  private final CertificateAuthority authority;
  private final InstantSource clock;

  /// The client must pass no admission, so that no webhook can hold up a revocation.
  public Registrar(
      Ledger ledger, Client client, CertificateAuthority authority, InstantSource clock) {
    this.ledger = ledger;
    this.client = client;
    this.authority = authority;
    this.clock = clock;
  }

  /// A new key and certificate for a kubeconfig, which is listed by the time that it is returned.
  public Identity issue(Subject subject, Duration life) {
    Identity identity = authority.client(subject, life);
    note(identity, "");
    return identity;
  }

  /// Lists the certificate of a kubeconfig, unless it is listed.
  public void note(Identity identity, String note) {
    ledger.add(
        Credential.of(Credential.Kind.KUBECONFIG, Pem.certificate(identity.certificate()), note));
  }

  public boolean isRevoked(String id) {
    return ledger.isRevoked(id);
  }

  /// Those that have not expired, the oldest first. A join token, node or session that is revoked
  /// is gone.
  public List<Credential> list() {
    return Stream.concat(valid().map(Listed::credential), ledger.revoked().stream())
        .filter(credential -> !credential.hasExpired(clock.instant()))
        .sorted(Comparator.comparing(Credential::issued).thenComparing(Credential::id))
        .toList();
  }

  /// Ends a credential on every server, with its open requests. It is safe to repeat.
  public void revoke(Credential credential) {
    List<Resource<?>> embodiments =
        valid()
            .filter(each -> each.credential().id().equals(credential.id()))
            .<Resource<?>>flatMap(each -> each.embodiment().stream())
            .toList();
    switch (credential.kind()) {
      // A token is noted first, or whoever may write its Secret could put it back.
      case KUBECONFIG, CSR, TOKEN -> ledger.revoke(credential);
      case JOIN, NODE, DASHBOARD -> {}
    }
    for (Resource<?> object : embodiments) {
      client.delete(object);
      if (object instanceof Node node && client.find(Node.TYPE, node.key()).isPresent()) {
        throw new Problem(
            "node-held",
            "Node "
                + node.name()
                + " is being deleted, and its certificate works until its finalizers are gone",
            "See `kubectl get node " + node.name() + " -o yaml`.");
      }
    }
  }

  private Stream<Listed> valid() {
    return Stream.of(
            ledger.issued().stream().map(credential -> new Listed(credential, Optional.empty())),
            embodied(Secret.TYPE, TokenSecrets.ALL, TokenSecrets::describe),
            embodied(
                Secret.TYPE, JoinTokens.ALL, secret -> Optional.of(JoinTokens.describe(secret))),
            embodied(ConfigMap.TYPE, Sessions.ALL, Sessions::describe),
            embodied(Node.TYPE, Query.ALL, Workers::describe))
        .flatMap(Function.identity())
        .filter(each -> !ledger.isRevoked(each.credential().id()));
  }

  private <T extends Resource<T>> Stream<Listed> embodied(
      ResourceType<T> type, Query query, Function<T, Optional<Credential>> describe) {
    return client.list(type, query).items().stream()
        .flatMap(
            object ->
                describe.apply(object).map(each -> new Listed(each, Optional.of(object))).stream());
  }
}
