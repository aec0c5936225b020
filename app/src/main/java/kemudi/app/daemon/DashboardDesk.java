package kemudi.app.daemon;

import java.util.HexFormat;
import kemudi.app.dashboard.DashboardDoor;
import kemudi.app.login.Applicant;
import kemudi.model.client.Client;
import kemudi.model.join.JoinToken;
import kemudi.model.json.JsonObject;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.auth.session.Sessions;

/// Makes the links of `kemudi dashboard`.
record DashboardDesk(ControlPlane server) {
  /// The client binds the applicant's role.
  JsonObject link(Applicant applicant, Client client, String host) {
    applicant.grant(client);
    Subject subject = applicant.subject();
    Sessions.Invitation invitation =
        server
            .doors()
            .newSessions()
            .invite(User.of(subject.user(), subject.groups().toArray(String[]::new)));
    server.audit().byCommand("create", "credentials", invitation.id());
    String digest = JoinToken.hashOf(Pem.certificate(server.doors().identity().certificate()));
    return JsonObject.of(
            "url",
            "https://"
                + host
                + ":"
                + server.port()
                + DashboardDoor.HOME
                + "#code="
                + invitation.code())
        .with("user", subject.user())
        .with(
            "fingerprint",
            HexFormat.ofDelimiter(":").withUpperCase().formatHex(HexFormat.of().parseHex(digest)));
  }
}
