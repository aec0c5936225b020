package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.Json;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.registry.api.SecretDoor;
import kemudi.node.registry.oci.RepositoryName;

/// Tells containerd where to pull from: one `hosts.toml` for each name of our registry, and for
/// each outside registry that needs more than the defaults. containerd reads them at every pull.
final class Mirrors {
  private static final Pattern HOST = Pattern.compile("[a-zA-Z0-9\\[][\\w.:\\[\\]-]{0,250}");
  private static final String MARK = "# Written by kemudi, which replaces or removes this file.\n";

  /// The hosts of image names, by what becomes of them.
  ///
  /// @param own pulled through the private port
  /// @param yielded whose port someone else has, reached there by plain HTTP
  /// @param outside other registries that pods have named
  /// @param standIns those of them of which we hold images, tried first
  record Hosts(Set<String> own, Set<String> yielded, Set<String> outside, Set<String> standIns) {}

  private final Path folder;
  private final String origin;
  private final String secret;
  private final Settings settings;
  private final String authorities;

  Mirrors(Path folder, int port, String secret, Settings settings) {
    this.folder = folder;
    this.origin = "http://" + IpAddress.LOOPBACK + ":" + port;
    this.secret = secret;
    this.settings = settings;
    this.authorities = settings.get(Setting.PULL_AUTHORITIES);
  }

  /// Makes the folder hold these, and none of our earlier files. Files of others stay.
  void apply(Hosts hosts) throws IOException {
    Map<String, String> wanted = new TreeMap<>();
    hosts
        .outside()
        .forEach(
            host ->
                outside(host, hosts.standIns().contains(host))
                    .ifPresent(text -> wanted.put(host, text)));
    hosts.own().forEach(host -> wanted.put(host, own()));
    hosts.yielded().forEach(host -> wanted.put(host, MARK + "[host.\"http://" + host + "\"]\n"));
    wanted.keySet().removeIf(HOST.asMatchPredicate().negate());
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      for (Path entry : entries.toList()) {
        if (!wanted.containsKey(String.valueOf(entry.getFileName()))
            && current(entry.resolve("hosts.toml")).startsWith(MARK)) {
          SafeFiles.deleteTree(entry);
        }
      }
    }
    write(authoritiesFile(), authorities);
    for (var each : wanted.entrySet()) {
      write(folder.resolve(each.getKey()).resolve("hosts.toml"), each.getValue());
    }
  }

  private Path authoritiesFile() {
    return folder.resolve("_authorities.pem");
  }

  private static void write(Path file, String text) throws IOException {
    if (!current(file).equals(text)) {
      SafeFiles.writeSecret(file, text);
    }
  }

  private static String current(Path file) throws IOException {
    return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
  }

  /// The private port is the server too, so that what it lacks is "not found" and is sought nowhere
  /// else. containerd 1.6 wants the `host` table all the same.
  private String own() {
    return MARK
        + """
        server = "%s"
        capabilities = ["pull", "resolve"]
        [header]
        %s = "%s"
        """
            .formatted(origin, SecretDoor.HEADER, secret)
        + place(origin)
        + secretFor(origin);
  }

  /// Tried in order: what we hold, the mirrors, and the registry itself.
  private Optional<String> outside(String host, boolean standIn) {
    String trust =
        authorities.isEmpty() ? "" : "ca = " + Json.of(authoritiesFile().toString()) + "\n";
    String server =
        settings.get(Setting.PULL_PLAIN_HTTP).contains(host)
            ? "server = \"http://" + host + "\"\n"
            : trust;
    StringBuilder places = new StringBuilder();
    if (standIn) {
      String url = origin + "/v2/" + RepositoryName.prefixFor(host);
      places.append(place(url)).append(secretFor(url));
    }
    settings.get(Setting.PULL_MIRRORS).stream()
        .filter(mirror -> mirror.host().equals(host))
        .distinct()
        .forEach(mirror -> places.append(place(mirror.url().toString())).append(trust));
    return server.isEmpty() && places.isEmpty()
        ? Optional.empty()
        : Optional.of(MARK + server + "[host]\n" + places);
  }

  /// containerd puts `/v2` after a path, unless told that the path has it.
  private static String place(String url) {
    return "[host.\""
        + url
        + "\"]\ncapabilities = [\"pull\", \"resolve\"]\n"
        + (url.contains("/v2/") ? "override_path = true\n" : "");
  }

  private String secretFor(String url) {
    return "[host.\"" + url + "\".header]\n" + SecretDoor.HEADER + " = \"" + secret + "\"\n";
  }
}
