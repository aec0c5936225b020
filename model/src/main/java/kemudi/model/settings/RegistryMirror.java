package kemudi.model.settings;

import java.net.URI;
import java.util.List;
import java.util.Set;

/// A place that is tried before an outside registry.
///
/// @param host the registry as image names have it, such as `docker.io`
public record RegistryMirror(String host, URI url) {
  static List<RegistryMirror> parseAll(String text) {
    return RegistryValues.words(text).stream().map(RegistryMirror::parse).toList();
  }

  private static RegistryMirror parse(String word) {
    String[] sides = word.split("=", 2);
    if (sides.length < 2) {
      throw new IllegalArgumentException(
          "\"" + word + "\" is not of the form docker.io=https://mirror.example");
    }
    URI url = RegistryValues.url(sides[1], Set.of("http", "https"));
    if (url.getRawUserInfo() != null) {
      throw new IllegalArgumentException(
          "a mirror's URL cannot hold a login: give pods a pull secret");
    }
    return new RegistryMirror(RegistryValues.host(sides[0]), url);
  }
}
