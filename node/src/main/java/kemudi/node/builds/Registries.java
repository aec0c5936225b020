package kemudi.node.builds;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.image.PullSpecs;
import kemudi.model.json.Json;
import kemudi.model.json.JsonObject;
import kemudi.model.settings.RegistryMirror;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.oci.RepositoryName;

/// Makes an image's name mean to buildah what it means to a pod. A build reaches the cluster's
/// registry by its Service and with its own login, so the registry decides what it may have.
///
/// @param ownHosts the names that mean the cluster's registry
record Registries(Set<String> ownHosts, Settings settings) {
  /// Outside registries whose images the cluster may hold. buildah must be told of each by name.
  private static final List<String> WELL_KNOWN =
      List.of(
          "docker.io",
          "gcr.io",
          "ghcr.io",
          "mcr.microsoft.com",
          "public.ecr.aws",
          "quay.io",
          "registry.access.redhat.com",
          "registry.k8s.io",
          "registry.redhat.io");

  /// The name under which a build can push an image, which `registries.conf` does not rewrite.
  String reachable(String image) {
    String host = image.replaceFirst("/.*", "");
    return ownHosts.contains(host) ? PullSpecs.REGISTRY + image.substring(host.length()) : image;
  }

  /// The text of `registries.conf`, for a build that starts from this image or from "".
  String conf(String from) {
    StringBuilder conf = new StringBuilder("unqualified-search-registries = [\"docker.io\"]\n");
    for (String host : new TreeSet<>(ownHosts)) {
      conf.append(entry(host, PullSpecs.REGISTRY));
    }
    List<String> plain = settings.get(Setting.PULL_PLAIN_HTTP);
    List<RegistryMirror> mirrors = settings.get(Setting.PULL_MIRRORS);
    Set<String> outside = new TreeSet<>(WELL_KNOWN);
    outside.addAll(plain);
    mirrors.forEach(mirror -> outside.add(mirror.host()));
    if (from.matches("[^/]*[.:][^/]*/.*")) {
      outside.add(from.replaceFirst("/.*", ""));
    }
    outside.removeAll(ownHosts);
    for (String host : outside) {
      conf.append(entry(host, host))
          .append("insecure = ")
          .append(plain.contains(host))
          .append('\n');
      if (!ownHosts.isEmpty()) {
        conf.append(mirror(PullSpecs.REGISTRY + "/" + RepositoryName.prefixFor(host), false));
      }
      mirrors.stream()
          .filter(each -> each.host().equals(host))
          .map(RegistryMirror::url)
          .forEach(
              url ->
                  conf.append(
                      mirror(
                          url.getAuthority() + url.getPath().replaceFirst("^/v2(?=/|$)", ""),
                          url.getScheme().equals("http"))));
    }
    return conf.toString();
  }

  private static String entry(String prefix, String location) {
    return "[[registry]]\nprefix = %s\nlocation = %s\n"
        .formatted(Json.of(prefix), Json.of(location));
  }

  private static String mirror(String location, boolean plain) {
    return "[[registry.mirror]]\nlocation = %s\ninsecure = %b\n"
        .formatted(Json.of(location), plain);
  }

  String proxy() {
    return settings.get(Setting.PULL_PROXY).map(URI::toString).orElse("");
  }

  String noProxy() {
    return Stream.concat(Stream.of(".svc"), settings.get(Setting.PULL_NO_PROXY).stream())
        .collect(Collectors.joining(","));
  }

  /// The content of `auth.json`: the build's own token, and the logins of its Secrets by registry.
  static JsonObject auth(String token, List<JsonObject> secrets) {
    JsonObject all = JsonObject.of(PullSpecs.REGISTRY, login("builder", token));
    for (JsonObject secret : secrets) {
      for (String host : secret.keys()) {
        JsonObject entry = secret.object(host);
        all =
            all.with(
                host,
                entry.has("auth")
                    ? entry
                    : login(entry.string("username"), entry.string("password")));
      }
    }
    return JsonObject.of("auths", all);
  }

  private static JsonObject login(String user, String password) {
    return JsonObject.of(
        "auth", Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
  }
}
