package kemudi.server.auth.request;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.MultiMap;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;
import kemudi.server.auth.Authenticator;
import kemudi.server.auth.Caller;
import kemudi.server.auth.Remembered;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Ledger;
import kemudi.server.auth.token.Tokens;

/// Knows a caller by a client certificate or else by a bearer token.
public final class Credentials implements Authenticator {
  private static final String BEARER = "Bearer ";
  private static final String PROTOCOLS = "Sec-WebSocket-Protocol";

  /// Browsers cannot set headers on a WebSocket, so they offer the token as a subprotocol.
  private static final String TOKEN_PROTOCOL = "base64url.bearer.authorization.k8s.io.";

  private static final int REMEMBERED_CERTIFICATES = 256;

  private final Tokens tokens;
  private final Ledger ledger;
  private final InstantSource clock;
  private final Remembered<X509Certificate, Caller> certified =
      new Remembered<>(REMEMBERED_CERTIFICATES, this::read);

  public Credentials(Tokens tokens, Ledger ledger, InstantSource clock) {
    this.ledger = ledger;
    this.tokens = tokens;
    this.clock = clock;
  }

  @Override
  public Caller authenticate(Exchange exchange) {
    String token = takeToken(exchange.raw().headers());
    Optional<X509Certificate> certificate = exchange.clientCertificate();
    if (certificate.isPresent()) {
      Caller holder = certified.get(certificate.get());
      // TLS checked the dates only when the connection began.
      if (!holder.user().name().isEmpty() && clock.instant().isBefore(holder.expiry())) {
        holder.recheck().run();
        return holder;
      }
    } else if (token.isEmpty()) {
      return Caller.ANONYMOUS;
    }
    return holderOf(token);
  }

  /// Throws a 401 unless the token is good now.
  public Caller holderOf(String token) {
    Tokens.Bearer bearer = verify(token);
    return new Caller(bearer.user(), bearer.expiry(), bearer.ties(), () -> verify(token));
  }

  private Tokens.Bearer verify(String token) {
    try {
      return tokens.verify(token, Tokens.API_AUDIENCES);
    } catch (Tokens.Refused _) {
      throw ApiException.unauthorized();
    }
  }

  private static String takeToken(MultiMap headers) {
    String offered = headers.contains(PROTOCOLS) ? takeOfferedToken(headers) : "";
    String authorization = headers.get("Authorization");
    if (authorization == null) {
      return offered;
    }
    headers.remove("Authorization");
    return authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
        ? authorization.substring(BEARER.length()).strip()
        : offered;
  }

  private static String takeOfferedToken(MultiMap headers) {
    List<String> protocols =
        headers.getAll(PROTOCOLS).stream()
            .flatMap(line -> Stream.of(line.split(",", -1)))
            .map(String::strip)
            .toList();
    List<String> others =
        protocols.stream().filter(each -> !each.startsWith(TOKEN_PROTOCOL)).toList();
    List<String> offered =
        protocols.stream().filter(each -> each.startsWith(TOKEN_PROTOCOL)).toList();
    if (offered.isEmpty()) {
      return "";
    } else if (offered.size() > 1
        || others.isEmpty()) { // the reply must name one that is no secret
      throw ApiException.unauthorized();
    }
    headers.set(PROTOCOLS, String.join(",", others));
    try {
      return new String(
          Base64.getUrlDecoder().decode(offered.getFirst().substring(TOKEN_PROTOCOL.length())),
          UTF_8);
    } catch (IllegalArgumentException _) {
      throw ApiException.unauthorized();
    }
  }

  private Caller read(X509Certificate certificate) {
    String id = Serials.idOf(certificate);
    Runnable recheck =
        () -> {
          if (ledger.isRevoked(id)) {
            throw ApiException.of(
                401, "Unauthorized", "the certificate " + id + " has been revoked");
          }
        };
    Subject subject = Subject.of(certificate);
    List<String> groups =
        Stream.concat(subject.groups().stream(), Stream.of(User.AUTHENTICATED)).distinct().toList();
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(certificate.getEncoded());
      Map<String, List<String>> extra =
          Map.of(
              "authentication.kubernetes.io/credential-id",
              List.of("X509SHA256=" + HexFormat.of().formatHex(digest)));
      return new Caller(
          new User(subject.user(), "", groups, extra),
          certificate.getNotAfter().toInstant(),
          List.of(),
          recheck);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("cannot read a certificate that TLS accepted", e);
    }
  }
}
