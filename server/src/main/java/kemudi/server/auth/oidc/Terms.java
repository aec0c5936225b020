package kemudi.server.auth.oidc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.auth.User;
import kemudi.server.auth.token.Tokens.Refused;

/// What the settings say about whose tokens count, and as whom.
public record Terms(
    String issuer,
    String clientId,
    String usernameClaim,
    String usernamePrefix,
    String groupsClaim,
    String groupsPrefix,
    Map<String, String> requiredClaims,
    String authorities) {

  /// Nothing until both an issuer and a client id are set.
  public static Optional<Terms> of(Settings settings) {
    String issuer = settings.get(Setting.OIDC_ISSUER);
    String clientId = settings.get(Setting.OIDC_CLIENT_ID);
    if (issuer.isEmpty() || clientId.isEmpty()) {
      return Optional.empty();
    }
    String claim = settings.get(Setting.OIDC_USERNAME_CLAIM);
    String given = settings.get(Setting.OIDC_USERNAME_PREFIX);
    String prefix =
        switch (given) {
          case "-" -> "";
          case "" -> claim.equals("email") ? "" : issuer + "#";
          default -> given;
        };
    return Optional.of(
        new Terms(
            issuer,
            clientId,
            claim,
            prefix,
            settings.get(Setting.OIDC_GROUPS_CLAIM),
            settings.get(Setting.OIDC_GROUPS_PREFIX),
            settings.get(Setting.OIDC_REQUIRED_CLAIMS),
            settings.get(Setting.OIDC_AUTHORITIES)));
  }

  /// The user of a token that the issuer has signed. Throws [Refused] if its claims do not suit.
  User userOf(JsonObject claims) {
    if (!texts(claims, "aud").contains(clientId)) {
      throw new Refused("the ID token is not for the client " + clientId);
    }
    requiredClaims.forEach(
        (claim, value) -> {
          if (!Json.of(value).equals(claims.get(claim))) {
            throw new Refused("the ID token's claim " + claim + " is not " + value);
          }
        });
    if (usernameClaim.equals("email")
        && claims.has("email_verified")
        && !claims.isTrue("email_verified")) {
      throw new Refused("the ID token's email is not verified");
    }
    String name = claims.string(usernameClaim);
    if (name.isEmpty() || !isFit(usernamePrefix + name)) {
      throw new Refused(
          "the ID token's claim " + usernameClaim + " is missing or cannot name a user");
    }
    return User.of(
        usernamePrefix + name,
        texts(claims, groupsClaim).stream()
            .filter(group -> !groupsClaim.isEmpty() && !group.isEmpty())
            .map(group -> groupsPrefix + group)
            .filter(Terms::isFit)
            .distinct()
            .toArray(String[]::new));
  }

  /// Names reach extension servers in headers, which lose the space around a value.
  private static boolean isFit(String name) {
    return !User.isReserved(name)
        && name.equals(name.strip())
        && name.chars().noneMatch(Character::isISOControl);
  }

  /// A claim that is one string or a list of them.
  private static List<String> texts(JsonObject claims, String name) {
    return claims.get(name) instanceof JsonArray list
        ? list.strings()
        : List.of(claims.string(name));
  }
}
