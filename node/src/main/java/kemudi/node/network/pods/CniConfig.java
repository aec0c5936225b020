package kemudi.node.network.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.net.Cidr;
import org.jspecify.annotations.Nullable;

/// The CNI configuration that the runtime reads: ours, or a copy of the one that the user
/// installed.
public final class CniConfig {
  private static final String NETWORK = "kemudi";
  private static final Path INSTALLED = Path.of("/etc/cni/net.d");
  private static final Pattern CONFIG_NAME = Pattern.compile("[^.].*\\.(conf|conflist|json)");

  /// One configuration file.
  public record File(String name, String text) {}

  private final Layout layout;
  private @Nullable File written;

  public CniConfig(Layout layout) {
    this.layout = layout;
  }

  public static Path root(Layout layout) {
    return layout.run().resolve("cni");
  }

  public static Path folder(Layout layout) {
    return root(layout).resolve("net.d");
  }

  /// Where `host-local` notes the addresses in use. A reboot ends every pod and empties it too.
  public static Path reservations(Layout layout) {
    return root(layout).resolve("networks").resolve(NETWORK);
  }

  /// A routed link for each pod, with an address from this node's share.
  public File builtIn(Cidr share, int mtu) {
    JsonObject addresses =
        JsonObject.of("type", "host-local")
            .with("subnet", share.toString())
            .with("dataDir", root(layout).resolve("networks").toString())
            .with("routes", JsonArray.of(JsonObject.of("dst", "0.0.0.0/0")));
    JsonObject link = JsonObject.of("type", "ptp").with("mtu", mtu).with("ipam", addresses);
    return new File(
        "10-kemudi.conflist",
        JsonWriter.text(
            JsonObject.of("cniVersion", "0.4.0")
                .with("name", NETWORK)
                .with("plugins", JsonArray.of(link))));
  }

  /// The file that any runtime would choose among those that someone else has installed.
  public static Optional<File> installed() throws IOException {
    List<Path> files = filesIn(INSTALLED);
    return files.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new File(
                files.getFirst().getFileName().toString(), Files.readString(files.getFirst())));
  }

  public boolean isInUse() {
    return written != null;
  }

  /// Makes this the only configuration.
  public void use(File file) throws IOException {
    Path path = folder(layout).resolve(file.name());
    if (file.equals(written) && Files.exists(path)) {
      return;
    }
    SafeFiles.write(path, file.text());
    for (Path other : filesIn(folder(layout))) {
      if (!other.equals(path)) {
        Files.delete(other);
      }
    }
    written = file;
  }

  private static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(
              file ->
                  CONFIG_NAME.matcher(file.getFileName().toString()).matches()
                      && Files.isRegularFile(file))
          .sorted()
          .toList();
    }
  }
}
