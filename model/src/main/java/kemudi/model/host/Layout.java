package kemudi.model.host;

import java.nio.file.Path;

/// Where kemudi keeps its files on a machine.
///
/// @param data what must survive a reboot
/// @param run sockets and whatever must not
public record Layout(Path config, Path data, Path run, Path logs) {
  public static final Layout SYSTEM =
      new Layout(
          Path.of("/etc/kemudi"),
          Path.of("/var/lib/kemudi"),
          Path.of("/run/kemudi"),
          Path.of("/var/log/kemudi"));

  /// Everything inside one folder, as a test wants it.
  public static Layout under(Path root) {
    return new Layout(
        root.resolve("etc"), root.resolve("data"), root.resolve("run"), root.resolve("log"));
  }

  public Layout withData(Path folder) {
    return new Layout(config, folder, run, logs);
  }
}
