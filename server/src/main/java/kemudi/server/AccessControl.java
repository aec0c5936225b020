package kemudi.server;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import kemudi.model.api.authorization.LocalSubjectAccessReview;
import kemudi.model.api.authorization.SelfSubjectAccessReview;
import kemudi.model.api.authorization.SubjectAccessReview;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.rbac.ClusterRole;
import kemudi.model.api.rbac.ClusterRoleBinding;
import kemudi.model.api.rbac.Role;
import kemudi.model.api.rbac.RoleBinding;
import kemudi.model.control.Informer;
import kemudi.model.control.Informers;
import kemudi.model.control.OpenCalls;
import kemudi.model.lifecycle.Component;
import kemudi.model.pki.Serials;
import kemudi.model.settings.Settings;
import kemudi.server.admission.Admission;
import kemudi.server.admission.serviceaccount.ServiceAccountAdmission;
import kemudi.server.auth.Access;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.Authorizer;
import kemudi.server.auth.Freshness;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Ledger;
import kemudi.server.auth.ledger.Records;
import kemudi.server.auth.node.NodeAuthorizer;
import kemudi.server.auth.node.NodeRestriction;
import kemudi.server.auth.oidc.Oidc;
import kemudi.server.auth.oidc.Terms;
import kemudi.server.auth.rbac.EscalationCheck;
import kemudi.server.auth.rbac.Rbac;
import kemudi.server.auth.rbac.RoleAggregation;
import kemudi.server.auth.request.Credentials;
import kemudi.server.auth.request.Impersonation;
import kemudi.server.auth.session.Sessions;
import kemudi.server.auth.signing.SigningController;
import kemudi.server.auth.token.Keyring;
import kemudi.server.auth.token.OpenIdRoute;
import kemudi.server.auth.token.SigningKey;
import kemudi.server.auth.token.TokenSecrets;
import kemudi.server.auth.token.Tokens;
import kemudi.server.context.ServerContext;
import kemudi.server.credentials.Registrar;
import kemudi.server.http.Route;
import kemudi.server.join.CurrentMembers;
import kemudi.server.keys.RotatingKey;
import kemudi.server.kinds.authentication.SelfSubjectReviewRules;
import kemudi.server.kinds.authentication.ServiceAccountRules;
import kemudi.server.kinds.authentication.TokenReviewRules;
import kemudi.server.kinds.authorization.AccessReviewRules;
import kemudi.server.kinds.authorization.RulesReviewRules;
import kemudi.server.kinds.certificates.SignerPermissions;
import kemudi.server.kinds.certificates.SigningRequestRules;
import kemudi.server.kinds.rbac.BindingRules;
import kemudi.server.kinds.rbac.RoleRules;
import kemudi.server.rules.KindRules;
import kemudi.server.store.Store;

/// Wires the parts that know who is calling and what they may do.
final class AccessControl {
  private final ServerContext context;
  private final Keyring keys;
  private final Records records;
  private final Ledger ledger;
  private final Oidc oidc;
  private final Tokens tokens;
  private final Rbac rbac;
  private final NodeAuthorizer nodes;
  private final Freshness freshness;

  /// Opens the key that signs tokens in the data folder, or makes one there.
  AccessControl(ServerContext context, Store store, Records records) {
    this.freshness =
        mirror -> mirror.awaitRevision(store.lastChange(mirror.type().groupResource()));
    this.context = context;
    SigningKey first =
        context.config().embedded()
            ? SigningKey.create()
            : SigningKey.open(context.config().layout().data().resolve("pki/tokens.pem"));
    this.keys = new Keyring(first, records, context.authority(), context.timers());
    this.records = records;
    this.ledger = new Ledger(records, context.timers());
    this.oidc =
        new Oidc(
            records.view(Settings.KEY, stored -> Terms.of(Settings.of(stored))),
            context.vertx(),
            context.timers());
    this.tokens =
        new Tokens(keys, ledger, oidc, context.client(), context.informers(), context.timers());
    this.rbac = new Rbac(context.informers(), freshness);
    this.nodes = new NodeAuthorizer(context.client(), context.informers(), freshness);
  }

  RotatingKey tokenKey() {
    return keys;
  }

  Freshness freshness() {
    return freshness;
  }

  Authenticator authenticator() {
    return new Impersonation(
        new CurrentMembers(
            new Credentials(tokens, ledger, context.timers()),
            context.client(),
            context.informers().of(Node.TYPE)),
        authorizer());
  }

  Sessions sessions() {
    return new Sessions(
        records, new Credentials(tokens, ledger, context.timers())::holderOf, context.timers());
  }

  Registrar registrar() {
    return new Registrar(ledger, records.client(), context.authority(), context.timers());
  }

  /// Follows the requests that last, and looks at them whenever a credential may have ended.
  OpenCalls openCalls() {
    OpenCalls calls = new OpenCalls(context.timers(), Duration.ofMinutes(1));
    Informers informers = context.informers();
    for (Informer<?> owners :
        List.of(
            informers.of(Pod.TYPE), informers.of(ServiceAccount.TYPE), informers.of(Node.TYPE))) {
      owners.onEvent(
          (before, after) -> {
            if (before != null && after == null) {
              calls.review(before.uid());
            }
          });
    }
    for (Informer<?> terms :
        List.of(
            informers.of(ConfigMap.TYPE, Records.all(Ledger.REVOKED, Sessions.SESSION)),
            informers.of(ConfigMap.TYPE, Records.all(Keyring.SORT)),
            informers.of(Secret.TYPE, TokenSecrets.ALL),
            Settings.informer(informers))) {
      terms.onChange(_ -> calls.reviewAll());
    }
    return calls;
  }

  /// For a node's port, which checks a certificate by itself and cannot know that it has ended.
  private Authorizer.Decision decideForOthers(User user, Access access) {
    boolean ended =
        user.extra().getOrDefault(Serials.EXTRA, List.of()).stream().anyMatch(ledger::isRevoked)
            || CurrentMembers.isRemoved(user, context.client());
    return ended
        ? new Authorizer.Decision(false, "the certificate has been revoked")
        : authorizer().decide(user, access);
  }

  Authorizer authorizer() {
    return Authorizer.anyOf(List.of(Authorizer.MASTERS_ONLY, nodes, rbac));
  }

  List<KindRules<?>> kinds() {
    return List.of(
        new ServiceAccountRules(tokens, context.client()),
        new TokenReviewRules(tokens),
        new SelfSubjectReviewRules(),
        new AccessReviewRules<>(SubjectAccessReview.TYPE, this::decideForOthers),
        new AccessReviewRules<>(LocalSubjectAccessReview.TYPE, authorizer()),
        new AccessReviewRules<>(SelfSubjectAccessReview.TYPE, authorizer()),
        new RulesReviewRules(rbac),
        new SigningRequestRules(),
        new RoleRules<>(Role.TYPE),
        new RoleRules<>(ClusterRole.TYPE),
        new BindingRules<>(RoleBinding.TYPE),
        new BindingRules<>(ClusterRoleBinding.TYPE));
  }

  List<Admission> admission() {
    return List.of(
        new ServiceAccountAdmission(context.client(), context.random()),
        new NodeRestriction(context.client()),
        Records.GUARD,
        new EscalationCheck(rbac),
        new SignerPermissions(authorizer()));
  }

  /// Takes the host and port at which other machines reach the API.
  Route openIdRoute(Supplier<String> serverAddress) {
    return new OpenIdRoute(keys, serverAddress);
  }

  List<Component> controllers(ServerContext acting) {
    return List.of(
        new RoleAggregation(acting),
        new TokenSecrets(acting, tokens),
        new SigningController(acting, ledger));
  }
}
