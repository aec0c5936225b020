package kemudi.app.doctor.login;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import kemudi.app.doctor.report.Finding;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.model.pki.Pem;
import kemudi.model.pki.Subject;

/// Who a kubeconfig says that the caller is.
///
/// @param chain the client's certificate first; none if it has only a token
/// @param token "" if there is none
record Credentials(
    Entry entry, List<X509Certificate> chain, Optional<PrivateKey> key, String token) {
  private static final Duration NOTICE = Duration.ofDays(14);

  /// Throws [Unusable] for a value that kubectl could not use.
  static Credentials of(Entry user) {
    List<X509Certificate> chain =
        user.pem("client-certificate", Pem::certificates).orElse(List.of());
    Optional<PrivateKey> key = user.pem("client-key", Pem::anyPrivateKey);
    String token = user.fileIn("tokenFile").orElseGet(() -> user.text("token")).strip();
    if (!token.matches("[!-~]*")) {
      throw user.bad(
          "token",
          "has a space, a line break or a letter that no token has",
          "Paste the token alone, on one line.");
    }
    Credentials credentials = new Credentials(user, chain, key, token);
    if (chain.isEmpty() ? token.isEmpty() && !credentials.needsPlugin() : key.isEmpty()) {
      throw new Unusable(
          credentials.fault(
              LoginCode.KUBECONFIG_INCOMPLETE,
              "The "
                  + user
                  + (chain.isEmpty()
                      ? " has neither a client certificate nor a token."
                      : " has a client certificate but no client-key.")));
    }
    if (!chain.isEmpty() && !Pem.isPair(key.orElseThrow(), chain.getFirst().getPublicKey())) {
      throw new Unusable(
          credentials.fault(
              LoginCode.LOGIN_KEY_MISMATCH,
              "The client-key of " + user + " is not the key of " + credentials + "."));
    }
    return credentials;
  }

  /// Whether only another program could log in. Doctor often runs as root, so it runs none.
  boolean needsPlugin() {
    return chain.isEmpty()
        && token.isEmpty()
        && (entry.fields().has("exec") || entry.fields().has("auth-provider"));
  }

  /// Throws [Unusable] if the certificate is out of date, and warns if it soon will be.
  Optional<Finding> checkDates(Instant now) {
    if (chain.isEmpty()) {
      return Optional.empty();
    }
    Instant start = chain.getFirst().getNotBefore().toInstant();
    Instant end = chain.getFirst().getNotAfter().toInstant();
    if (now.isAfter(end)) {
      throw new Unusable(
          fault(
              LoginCode.LOGIN_EXPIRED,
              "The " + entry + " has " + this + ", which expired at " + end + "."));
    }
    Duration left = Duration.between(now, end);
    // One that was made to last a day is not in trouble for having less than that left.
    boolean soon =
        left.compareTo(NOTICE) < 0
            && left.compareTo(Duration.between(start, end).dividedBy(10)) < 0;
    return soon
        ? Optional.of(
            fault(
                LoginCode.LOGIN_EXPIRING,
                "The " + entry + " has " + this + ", which expires at " + end + "."))
        : Optional.empty();
  }

  /// No fault by itself: a balancer may show a certificate from another authority than the
  /// clients'.
  boolean isForeignTo(Server server) {
    return !chain.isEmpty()
        && !server.authorities().isEmpty()
        && !Pem.isSignedBy(chain, server.authorities());
  }

  /// Why a server that is itself in order may have turned these away.
  Finding rejection(Server server, String answer, Instant now) {
    if (isForeignTo(server)) {
      return fault(
          LoginCode.LOGIN_FOREIGN,
          "The %s has %s, which this cluster's authority did not sign. It is from another cluster, or from before a reset."
              .formatted(entry, this));
    }
    Optional<Instant> expiry = tokenExpiry().filter(now::isAfter);
    return expiry.isPresent()
        ? fault(
            LoginCode.LOGIN_EXPIRED, "The token of " + entry + " expired at " + expiry.get() + ".")
        : fault(
            LoginCode.LOGIN_REJECTED,
            "The server does not accept %s of %s (%s). It was revoked, its account was deleted, or it is of another cluster."
                .formatted(chain.isEmpty() ? "the token" : "the certificate", entry, answer));
  }

  private Optional<Instant> tokenExpiry() {
    String[] parts = token.split("\\.", -1);
    try {
      long seconds =
          parts.length == 3
              ? JsonReader.readObject(Base64.getUrlDecoder().decode(parts[1])).integer("exp")
              : 0;
      return seconds > 0 ? Optional.of(Instant.ofEpochSecond(seconds)) : Optional.empty();
    } catch (IllegalArgumentException | MalformedException | DateTimeException _) {
      return Optional.empty(); // not every token is a JWT
    }
  }

  private Finding fault(LoginCode code, String cause) {
    return code.in(entry.file(), cause, LoginCode.RENEW);
  }

  /// Leaves the secrets out.
  @Override
  public String toString() {
    return chain.isEmpty()
        ? "a token"
        : "the certificate of " + Subject.of(chain.getFirst()).user();
  }
}
