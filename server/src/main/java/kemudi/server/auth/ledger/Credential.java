package kemudi.server.auth.ledger;

import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;

/// Something that lets its holder in, described without its secret.
///
/// @param note what else tells it from its like
/// @param expires empty if it lasts until it is revoked
public record Credential(
    String id,
    Kind kind,
    String user,
    List<String> groups,
    String note,
    Instant issued,
    Optional<Instant> expires,
    boolean revoked) {

  /// How it was issued.
  public enum Kind {
    KUBECONFIG,
    CSR,
    TOKEN,
    JOIN,
    NODE,
    DASHBOARD
  }

  public static Credential of(Kind kind, X509Certificate certificate, String note) {
    Subject subject = Subject.of(certificate);
    return new Credential(
        Serials.idOf(certificate),
        kind,
        subject.user(),
        subject.groups(),
        note,
        CertificateAuthority.issueTime(certificate),
        Optional.of(certificate.getNotAfter().toInstant()),
        false);
  }

  public static Credential of(JsonObject json) {
    return new Credential(
        json.string("id"),
        Kind.valueOf(json.string("kind").toUpperCase(Locale.ROOT)),
        json.string("user"),
        json.array("groups").strings(),
        json.string("note"),
        Instant.parse(json.string("issued")),
        Optional.of(json.string("expires")).filter(text -> !text.isEmpty()).map(Instant::parse),
        json.string("state").equals("revoked"));
  }

  public JsonObject json() {
    return JsonObject.of("id", id)
        .with("kind", kind.name().toLowerCase(Locale.ROOT))
        .with("user", user)
        .with("groups", JsonArray.ofStrings(groups))
        .with("note", note)
        .with("issued", issued.toString())
        .with(
            "expires",
            expires.map(time -> time.truncatedTo(ChronoUnit.SECONDS).toString()).orElse(""))
        .with("state", revoked ? "revoked" : "valid");
  }

  public Credential asRevoked() {
    return new Credential(id, kind, user, groups, note, issued, expires, true);
  }

  public boolean hasExpired(Instant now) {
    return expires.filter(time -> !now.isBefore(time)).isPresent();
  }
}
