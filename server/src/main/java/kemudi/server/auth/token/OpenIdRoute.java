package kemudi.server.auth.token;

import java.util.function.Supplier;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.auth.User;
import kemudi.server.http.Replies;
import kemudi.server.http.Route;
import kemudi.server.http.Target;

/// Serves what another system fetches in order to verify this cluster's tokens by itself.
///
/// @param serverAddress the host and port at which other machines reach the API
public record OpenIdRoute(Keyring keys, Supplier<String> serverAddress) implements Route {
  private static final String KEYS = "/openid/v1/jwks";

  @Override
  public boolean answer(Exchange exchange, Target target, User user) {
    switch (target.path()) {
      case "/.well-known/openid-configuration" -> send(exchange, Replies.JSON, configuration());
      case KEYS ->
          send(exchange, "application/jwk-set+json", JsonObject.of("keys", keys.webKeys()));
      default -> {
        return false;
      }
    }
    return true;
  }

  private JsonObject configuration() {
    return JsonObject.of("issuer", Tokens.ISSUER)
        .with("jwks_uri", "https://" + serverAddress.get() + KEYS)
        .with("response_types_supported", JsonArray.of(Json.of("id_token")))
        .with("subject_types_supported", JsonArray.of(Json.of("public")))
        .with("id_token_signing_alg_values_supported", JsonArray.of(Json.of("ES256")));
  }

  private static void send(Exchange exchange, String contentType, JsonObject document) {
    if (!exchange.method().equals("GET")) {
      throw ApiException.methodNotAllowed();
    }
    Replies.json(
        exchange.addHeader("Cache-Control", "public, max-age=3600"), 200, contentType, document);
  }
}
