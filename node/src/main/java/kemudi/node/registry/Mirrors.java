package kemudi.node.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.net.IpAddress;
import kemudi.node.registry.api.SecretDoor;
import kemudi.node.registry.oci.RepositoryName;

/// Tells containerd to pull through the registry's private port: one `hosts.toml` for each name of
/// the registry, and for each outside registry of which it holds images. containerd reads them at
/// every pull.
final class Mirrors {
  private static final Pattern HOST = Pattern.compile("[a-zA-Z0-9\\[][\\w.:\\[\\]-]{0,250}");
  private static final String MARK = "# Written by kemudi, which replaces or removes this file.\n";

  private final Path folder;
  private final String origin;
  private final String secret;

  Mirrors(Path folder, int port, String secret) {
    this.folder = folder;
    this.origin = "http://" + IpAddress.LOOPBACK + ":" + port;
    this.secret = secret;
  }

  /// Makes the folder hold these, and none of our earlier files. Files of others stay. A yielded
  /// host is one whose port a pod has taken, and is reached there by plain HTTP.
  void apply(Set<String> ownHosts, Set<String> outsideHosts, Set<String> yieldedHosts)
      throws IOException {
    Map<String, String> wanted = new TreeMap<>();
    outsideHosts.forEach(host -> wanted.put(host, standIn(host)));
    ownHosts.forEach(host -> wanted.put(host, own()));
    yieldedHosts.forEach(host -> wanted.put(host, MARK + "[host.\"http://" + host + "\"]\n"));
    wanted.keySet().removeIf(HOST.asMatchPredicate().negate());
    try (Stream<Path> entries = Files.list(Files.createDirectories(folder))) {
      for (Path entry : entries.toList()) {
        if (!wanted.containsKey(String.valueOf(entry.getFileName()))
            && current(entry).startsWith(MARK)) {
          SafeFiles.deleteTree(entry);
        }
      }
    }
    for (var each : wanted.entrySet()) {
      Path entry = folder.resolve(each.getKey());
      if (!current(entry).equals(each.getValue())) {
        SafeFiles.writeSecret(entry.resolve("hosts.toml"), each.getValue());
      }
    }
  }

  private static String current(Path entry) throws IOException {
    Path file = entry.resolve("hosts.toml");
    return Files.isRegularFile(file) ? new String(Files.readAllBytes(file), UTF_8) : "";
  }

  /// The private port is the server too, so that what it lacks is "not found" and is sought nowhere
  /// else. containerd 1.6 wants the `host` table all the same.
  private String own() {
    return MARK
        + """
        server = "%1$s"
        capabilities = ["pull", "resolve"]
        [header]
        %2$s = "%3$s"
        [host."%1$s"]
        capabilities = ["pull", "resolve"]
        [host."%1$s".header]
        %2$s = "%3$s"
        """
            .formatted(origin, SecretDoor.HEADER, secret);
  }

  /// With no server named, what the private port lacks is pulled from the real registry.
  private String standIn(String host) {
    return MARK
        + """
        [host."%1$s"]
        capabilities = ["pull", "resolve"]
        override_path = true
        [host."%1$s".header]
        %2$s = "%3$s"
        """
            .formatted(origin + "/v2/" + RepositoryName.prefixFor(host), SecretDoor.HEADER, secret);
  }
}
