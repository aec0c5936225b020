package kemudi.node.network.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonWriter;
import kemudi.model.net.Cidr;
import org.jspecify.annotations.Nullable;

/// The CNI configuration that the runtime reads. Our own containerd reads a folder of ours, so that
/// what other programs have left in `/etc/cni/net.d` counts only if the user says so.
public final class CniConfig {
  private static final String NETWORK = "kemudi";
  private static final String FILE_NAME = "00-kemudi.conflist";
  private static final Path USUAL_FOLDER = Path.of("/etc/cni/net.d");
  private static final Pattern CONFIG_NAME = Pattern.compile("[^.].*\\.(conf|conflist|json)");

  private record File(Path path, String text) {}

  private final Layout layout;
  private final boolean outsideRuntime;
  private @Nullable File written;

  /// An outside runtime is expected to read the usual folder.
  public CniConfig(Layout layout, boolean outsideRuntime) {
    this.layout = layout;
    this.outsideRuntime = outsideRuntime;
  }

  static Path root(Layout layout) {
    return layout.run().resolve("cni");
  }

  public static Path folder(Layout layout) {
    return root(layout).resolve("net.d");
  }

  /// Where `host-local` notes the addresses in use. A reboot ends every pod and empties it too.
  public static Path reservations(Layout layout) {
    return root(layout).resolve("networks").resolve(NETWORK);
  }

  public static void undo(Layout layout) throws IOException {
    SafeFiles.deleteTree(root(layout));
    Files.deleteIfExists(USUAL_FOLDER.resolve(FILE_NAME));
  }

  /// Whether the runtime has been given a configuration.
  public boolean isInUse() {
    return written != null;
  }

  /// Gives each new pod a routed link, with an address from this node's share.
  public void useBuiltIn(Cidr share, int mtu) throws IOException {
    JsonObject addresses =
        JsonObject.of("type", "host-local")
            .with("subnet", share.toString())
            .with("dataDir", root(layout).resolve("networks").toString())
            .with("routes", JsonArray.of(JsonObject.of("dst", "0.0.0.0/0")));
    JsonObject link = JsonObject.of("type", "ptp").with("mtu", mtu).with("ipam", addresses);
    JsonObject config =
        JsonObject.of("cniVersion", "0.4.0")
            .with("name", NETWORK)
            .with("plugins", JsonArray.of(link));
    use(
        new File(
            (outsideRuntime ? USUAL_FOLDER : folder(layout)).resolve(FILE_NAME),
            JsonWriter.text(config)));
  }

  /// Follows the file that any runtime would choose among those that someone else has installed.
  /// Until there is one, new pods wait rather than get a link that nothing routes to.
  public void useInstalled() throws IOException {
    Files.deleteIfExists(USUAL_FOLDER.resolve(FILE_NAME));
    List<Path> installed = configsIn(USUAL_FOLDER);
    if (installed.isEmpty()) {
      for (Path ours : configsIn(folder(layout))) {
        Files.delete(ours);
      }
    } else {
      use(
          new File(
              folder(layout).resolve(installed.getFirst().getFileName()),
              Files.readString(installed.getFirst())));
      CniPlugins.link(layout); // an installer may bring its plugins after its configuration
    }
  }

  private void use(File file) throws IOException {
    if (file.equals(written) && Files.exists(file.path())) {
      return;
    }
    CniPlugins.link(layout);
    SafeFiles.write(file.path(), file.text());
    for (Path other : configsIn(folder(layout))) {
      if (!other.equals(file.path())) {
        Files.delete(other);
      }
    }
    written = file;
  }

  private static List<Path> configsIn(Path folder) throws IOException {
    return filesIn(folder).stream()
        .filter(file -> CONFIG_NAME.matcher(file.getFileName().toString()).matches())
        .toList();
  }

  static List<Path> filesIn(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return List.of();
    }
    try (Stream<Path> files = Files.list(folder)) {
      return files.filter(Files::isRegularFile).sorted().toList();
    }
  }
}
