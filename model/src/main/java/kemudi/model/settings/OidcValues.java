package kemudi.model.settings;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.TreeMap;

/// Reads the values of the `oidc-` settings.
final class OidcValues {
  private OidcValues() {}

  static String issuer(String text) {
    String url = text.strip();
    if (!url.isEmpty() && !isIssuer(url)) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is not an https URL without a query, such as https://login.example.com/realms/staff");
    }
    return url;
  }

  private static boolean isIssuer(String text) {
    try {
      URI url = new URI(text);
      return text.startsWith("https://")
          && url.getHost() != null
          && url.getPort() <= 65_535
          && url.getUserInfo() == null
          && url.getQuery() == null
          && url.getFragment() == null;
    } catch (URISyntaxException _) {
      return false;
    }
  }

  static String claim(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("name a claim, such as sub or email");
    }
    return text.strip();
  }

  static String prefix(String text) {
    if (text.strip().matches("(system|kemudi):.*")) {
      throw new IllegalArgumentException(
          "names that start with system: or kemudi: are the cluster's own");
    }
    return text.strip();
  }

  static Map<String, String> claims(String text) {
    Map<String, String> claims = new TreeMap<>();
    for (String item : text.isBlank() ? new String[0] : text.split(",", -1)) {
      String[] sides = item.split("=", 2);
      if (sides.length != 2
          || sides[0].isBlank()
          || claims.put(sides[0].strip(), sides[1].strip()) != null) {
        throw new IllegalArgumentException(
            "\"" + item + "\" is not CLAIM=VALUE, or names a claim again");
      }
    }
    return claims;
  }
}
