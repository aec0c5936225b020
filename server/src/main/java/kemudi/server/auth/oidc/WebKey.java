package kemudi.server.auth.oidc;

import java.math.BigInteger;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.spec.ECGenParameterSpec;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPoint;
import java.security.spec.ECPublicKeySpec;
import java.security.spec.KeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Base64;
import java.util.Optional;
import kemudi.model.json.JsonObject;

/// One of the keys with which a provider signs. Its id and algorithm are "" unless it states them.
record WebKey(String id, String algorithm, PublicKey key) {
  private static final int SHORTEST_RSA = 2048;

  /// Nothing for a key that is damaged, too weak, for another use or of an unknown type.
  static Optional<WebKey> of(JsonObject json) {
    if (json.has("use") && !json.string("use").equals("sig")) {
      return Optional.empty();
    }
    try {
      Optional<KeySpec> spec =
          switch (json.string("kty")) {
            case "RSA" ->
                number(json, "n").bitLength() < SHORTEST_RSA
                    ? Optional.empty()
                    : Optional.of(new RSAPublicKeySpec(number(json, "n"), number(json, "e")));
            case "EC" ->
                Optional.of(
                    new ECPublicKeySpec(
                        new ECPoint(number(json, "x"), number(json, "y")),
                        curve(json.string("crv"))));
            default -> Optional.empty();
          };
      return spec.isEmpty()
          ? Optional.empty()
          : Optional.of(
              new WebKey(
                  json.string("kid"),
                  json.string("alg"),
                  KeyFactory.getInstance(json.string("kty")).generatePublic(spec.get())));
    } catch (GeneralSecurityException | IllegalArgumentException _) {
      return Optional.empty();
    }
  }

  boolean suits(String wantedId, String wantedAlgorithm) {
    return (wantedId.isEmpty() || wantedId.equals(id))
        && (algorithm.isEmpty() || algorithm.equals(wantedAlgorithm));
  }

  private static ECParameterSpec curve(String name) throws GeneralSecurityException {
    AlgorithmParameters parameters = AlgorithmParameters.getInstance("EC");
    parameters.init(new ECGenParameterSpec("NIST " + name));
    return parameters.getParameterSpec(ECParameterSpec.class);
  }

  private static BigInteger number(JsonObject json, String field) {
    return new BigInteger(1, Base64.getUrlDecoder().decode(json.string(field)));
  }
}
