package kemudi.app.daemon;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import kemudi.app.machine.Role;

/// How a daemon's JVM differs from that of the command that starts it, which `scripts/jvm.sh` sets
/// up. A server's compiler inlines more, for the sake of the API. A worker has a start-up cache
/// without the server, and makes far less garbage.
public enum DaemonFlags {
  SERVER("kemudi.aot", "-XX:C1MaxInlineSize=55", "-XX:C1InlineStackLimit=20"),
  WORKER("worker.aot", "-Xms20m", "-Xmn6m");

  private static final String CACHE = "-XX:AOTCache=";

  private final String cache;

  @SuppressWarnings("ImmutableEnumChecker")
  private final List<String> flags;

  DaemonFlags(String cache, String... flags) {
    this.cache = cache;
    this.flags = List.of(flags);
  }

  static DaemonFlags of(Role role) {
    return role.isServer() ? SERVER : WORKER;
  }

  public String cacheFlag(Path jar) {
    return CACHE + jar.resolveSibling(cache);
  }

  /// As `scripts/jvm.sh` reads them from `KEMUDI_DAEMON`: the cache's name, then the other flags.
  String forLauncher() {
    return cache + " " + String.join(" ", flags);
  }

  /// Adapts a command line that ends with `-jar` and its file. One without a cache is given none.
  List<String> in(List<String> javaCommand) {
    String own = cacheFlag(Path.of(javaCommand.getLast()));
    List<String> words = new ArrayList<>(javaCommand);
    words.replaceAll(word -> word.startsWith(CACHE) ? own : word);
    words.addAll(words.size() - 2, flags); // of a flag that is given twice, the last counts
    return words;
  }
}
