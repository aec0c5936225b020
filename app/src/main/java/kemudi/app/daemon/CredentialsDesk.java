package kemudi.app.daemon;

import java.util.List;
import java.util.function.Predicate;
import kemudi.app.login.Applicant;
import kemudi.model.client.Client;
import kemudi.model.join.JoinToken;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Serials;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.credentials.Registrar;
import kemudi.server.join.JoinTokens;
import kemudi.server.traffic.AuditLog;

/// Issues, lists and revokes credentials for the commands.
record CredentialsDesk(Registrar registrar, AuditLog audit) {
  private static final String RESOURCE = "credentials";

  /// The client binds the applicant's role.
  Identity issue(Applicant applicant, Client client) {
    applicant.grant(client);
    Identity identity = registrar.issue(applicant.subject(), applicant.life());
    audit.byCommand("create", RESOURCE, Serials.idOf(Pem.certificate(identity.certificate())));
    return identity;
  }

  JsonObject handOut(JoinToken token) {
    audit.byCommand("create", RESOURCE, JoinTokens.idOf(token));
    return JsonObject.of("token", token.text());
  }

  JsonObject list() {
    return described(registrar.list());
  }

  /// Revokes nothing unless all that are named are known.
  JsonObject revoke(JsonObject request) {
    List<Credential> all = registrar.list();
    String user = request.string("user");
    List<Credential> chosen =
        user.isEmpty()
            ? request.array("ids").strings().stream()
                .distinct()
                .flatMap(id -> some(all, each -> each.id().equals(id), "\"" + id + "\"").stream())
                .toList()
            : some(all, each -> each.user().equals(user), "of the user \"" + user + "\"");
    for (Credential credential : chosen) {
      if (!credential.revoked()) {
        registrar.revoke(credential);
        audit.byCommand("revoke", RESOURCE, credential.id());
      }
    }
    return described(chosen.stream().map(Credential::asRevoked).toList());
  }

  private static List<Credential> some(
      List<Credential> all, Predicate<Credential> wanted, String named) {
    List<Credential> found = all.stream().filter(wanted).toList();
    if (found.isEmpty()) {
      throw new Problem(
          "unknown-credential",
          "There is no credential " + named + ", so nothing was revoked",
          "See `kemudi credentials list`.");
    }
    return found;
  }

  private static JsonObject described(List<Credential> credentials) {
    return JsonObject.of("credentials", JsonArray.from(credentials, Credential::json));
  }
}
