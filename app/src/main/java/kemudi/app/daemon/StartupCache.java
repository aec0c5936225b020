package kemudi.app.daemon;

import java.nio.file.Path;
import java.util.List;
import kemudi.app.machine.Role;

/// The JVM's ahead-of-time caches for a daemon, which `scripts/jvm.sh` makes beside the jar. A JVM
/// loads all that its cache holds, so a worker has one without the server.
public enum StartupCache {
  WHOLE("kemudi.aot"),
  WORKER("worker.aot");

  private static final String OPTION = "-XX:AOTCache=";

  private final String file;

  StartupCache(String file) {
    this.file = file;
  }

  static StartupCache of(Role role) {
    return role.isServer() ? WHOLE : WORKER;
  }

  public String flag(Path jar) {
    return OPTION + jar.resolveSibling(file);
  }

  /// A command line that ends with its jar, with this cache in place of any that it has.
  List<String> in(List<String> javaCommand) {
    String own = flag(Path.of(javaCommand.getLast()));
    return javaCommand.stream().map(word -> word.startsWith(OPTION) ? own : word).toList();
  }
}
