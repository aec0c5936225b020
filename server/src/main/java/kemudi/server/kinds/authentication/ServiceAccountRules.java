package kemudi.server.kinds.authentication;

import java.util.List;
import kemudi.model.api.authentication.TokenRequest;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.client.Client;
import kemudi.model.json.Json;
import kemudi.model.object.ResourceType;
import kemudi.server.auth.token.Tokens;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;

/// Service accounts, with the `token` subresource.
public record ServiceAccountRules(Tokens tokens, Client client)
    implements KindRules<ServiceAccount> {
  private static final Traits TRAITS =
      Traits.USUAL.shortNames("sa").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  private static final String ENFORCE_SECRETS = "kubernetes.io/enforce-mountable-secrets";

  @Override
  public ResourceType<ServiceAccount> type() {
    return ServiceAccount.TYPE;
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public ServiceAccount prepareCreate(ServiceAccount account, WriteContext context) {
    return account.editEachOfSecrets(secret -> ObjectReference.EMPTY.withName(secret.name()));
  }

  @Override
  public ServiceAccount prepareUpdate(
      ServiceAccount account, ServiceAccount old, WriteContext context) {
    return prepareCreate(account, context);
  }

  @Override
  public List<String> warnings(ServiceAccount account) {
    return account.annotations().containsKey(ENFORCE_SECRETS)
        ? List.of(
            "metadata.annotations["
                + ENFORCE_SECRETS
                + "]: deprecated in v1.32+; prefer separate namespaces to isolate access to mounted secrets")
        : List.of();
  }

  @Override
  public List<Subresource<ServiceAccount>> subresources() {
    return List.of(
        new Subresource.Action<>("token", TokenRequest.TYPE, new TokenRequests(tokens, client)));
  }

  @Override
  public List<Column<ServiceAccount>> columns() {
    return List.of(
        Column.objectName(),
        new Column<>(
            "Secrets", "string", "", "", 0, (account, _) -> Json.of(account.secrets().size())),
        Column.age());
  }
}
