package kemudi.server.auth.oidc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.PSSParameterSpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Optional;
import java.util.regex.Pattern;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;

/// A JSON Web Token as it was shown. Nothing in it is to be believed before [#isSignedBy] holds.
record IdToken(String text, JsonObject header, JsonObject claims) {
  private static final int LONGEST = 64 << 10;
  private static final Pattern ALGORITHM = Pattern.compile("(RS|PS|ES)(256|384|512)");

  static Optional<IdToken> parse(String text) {
    String[] parts = text.split("\\.", 4);
    try {
      return parts.length != 3 || text.length() > LONGEST
          ? Optional.empty()
          : Optional.of(new IdToken(text, part(parts[0]), part(parts[1])));
    } catch (IllegalArgumentException | MalformedException _) {
      return Optional.empty();
    }
  }

  private static JsonObject part(String encoded) {
    return JsonReader.readObject(Base64.getUrlDecoder().decode(encoded));
  }

  /// Only algorithms with a public key count, so neither `none` nor an HMAC does.
  boolean isSignedBy(WebKey key) {
    String algorithm = header.string("alg");
    if (!ALGORITHM.matcher(algorithm).matches()
        || header.has("crit")
        || !key.suits(header.string("kid"), algorithm)) {
      return false;
    }
    int dot = text.lastIndexOf('.');
    try {
      Signature verifier =
          verifier(algorithm.substring(0, 2), Integer.parseInt(algorithm.substring(2)));
      verifier.initVerify(key.key());
      verifier.update(text.substring(0, dot).getBytes(UTF_8));
      return verifier.verify(Base64.getUrlDecoder().decode(text.substring(dot + 1)));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return false; // also a key of another type than the algorithm's
    }
  }

  private static Signature verifier(String family, int bits) throws GeneralSecurityException {
    if (!family.equals("PS")) {
      return Signature.getInstance(
          "SHA" + bits + (family.equals("RS") ? "withRSA" : "withECDSAinP1363Format"));
    }
    Signature verifier = Signature.getInstance("RSASSA-PSS");
    verifier.setParameter(
        new PSSParameterSpec(
            "SHA-" + bits, "MGF1", new MGF1ParameterSpec("SHA-" + bits), bits / 8, 1));
    return verifier;
  }

  /// A claim in seconds since 1970, or the start of 1970 if it is missing.
  Instant time(String claim) {
    return Instant.ofEpochSecond(Math.clamp(claims.integer(claim), 0, 1L << 40));
  }

  /// Leaves the token out, so that it cannot reach a log.
  @Override
  public String toString() {
    return "IdToken" + header;
  }
}
