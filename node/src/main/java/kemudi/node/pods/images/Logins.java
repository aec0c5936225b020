package kemudi.node.pods.images;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.node.runtime.Cri;

/// Picks from pull secrets the logins that fit an image.
public final class Logins {
  private static final Set<String> DOCKER_HUB =
      Set.of("docker.io", "index.docker.io", "registry-1.docker.io");

  private Logins() {}

  /// The logins of one Secret, the most specific first. Throws if its content is not a Docker
  /// configuration.
  public static List<Cri.Login> of(Map<String, byte[]> secret, String image) {
    byte[] current = secret.get(".dockerconfigjson");
    byte[] old = secret.get(".dockercfg");
    JsonObject registries =
        current != null
            ? JsonReader.readObject(current).object("auths")
            : old != null ? JsonReader.readObject(old) : JsonObject.EMPTY;
    return registries.keys().stream()
        .filter(pattern -> matches(pattern, image))
        .sorted(Comparator.comparingInt((String pattern) -> bare(pattern).length()).reversed())
        .map(pattern -> login(registries.object(pattern)))
        .toList();
  }

  private static String bare(String pattern) {
    return pattern
        .replaceFirst("^https?://", "")
        .replaceFirst("^([^/]+)/v[12](/|$)", "$1/")
        .replaceFirst("/$", "");
  }

  /// A `*` stands for a part of one label of the host, and a path is a prefix.
  private static boolean matches(String pattern, String image) {
    String[] wanted = (bare(pattern) + "/").split("/", 2);
    String[] parts = image.split("/", 2);
    boolean hasHost =
        parts.length == 2
            && (parts[0].contains(".") || parts[0].contains(":") || parts[0].equals("localhost"));
    String host = hasHost ? parts[0] : "docker.io";
    String path =
        (hasHost ? parts[1] : parts.length == 1 ? "library/" + image : image)
                .replaceFirst("[:@].*", "")
            + "/";
    String hostForm =
        Arrays.stream(wanted[0].split("\\*", -1)).map(Pattern::quote).collect(joining("[^.:]*"));
    return (host.matches(hostForm) || (DOCKER_HUB.contains(host) && DOCKER_HUB.contains(wanted[0])))
        && path.startsWith(wanted[1]);
  }

  private static Cri.Login login(JsonObject entry) {
    String[] pair =
        entry.string("auth").isEmpty()
            ? new String[] {entry.string("username"), entry.string("password")}
            : new String(Base64.getMimeDecoder().decode(entry.string("auth")), UTF_8).split(":", 2);
    return Cri.Login.newBuilder()
        .setUsername(pair[0])
        .setPassword(pair.length > 1 ? pair[1] : "")
        .setIdentityToken(entry.string("identitytoken"))
        .setRegistryToken(entry.string("registrytoken"))
        .build();
  }
}
