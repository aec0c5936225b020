package kemudi.node.network.pods;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import kemudi.model.host.Layout;
import kemudi.node.context.Needs;

/// The CNI plugins of this machine, as links in one folder. A runtime looks in only one, while a
/// distribution keeps them in one place and other networks install theirs in another.
public final class CniPlugins {
  private static final Path DEBIAN = Path.of("/usr/lib/cni");
  private static final Path FEDORA = Path.of("/usr/libexec/cni");
  private static final Path UPSTREAM = Path.of("/opt/cni/bin");

  private CniPlugins() {}

  public static Needs.Tool need() {
    return Needs.Tool.of(
        "containernetworking-plugins", DEBIAN + "/ptp", FEDORA + "/ptp", UPSTREAM + "/ptp");
  }

  public static Path folder(Layout layout) {
    return CniConfig.root(layout).resolve("bin");
  }

  /// Links every plugin that is not linked yet.
  static void link(Layout layout) throws IOException {
    Path folder = Files.createDirectories(folder(layout));
    for (Path source : List.of(UPSTREAM, DEBIAN, FEDORA)) {
      for (Path plugin : CniConfig.filesIn(source)) {
        Path link = folder.resolve(plugin.getFileName());
        if (Files.isExecutable(plugin) && !Files.exists(link)) {
          Files.deleteIfExists(link); // it may lead to one that was removed
          Files.createSymbolicLink(link, plugin);
        }
      }
    }
  }
}
