package kemudi.node.runtime;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/// Mounts nothing, and remembers where each bind would really have led.
public final class FakeMounts implements Mounts {
  public final Map<Path, String> mounted = new ConcurrentHashMap<>();

  /// A mount from the NFS server `dead` waits for this.
  public final CompletableFuture<Boolean> revival = new CompletableFuture<>();

  @Override
  public void memory(Path folder, OptionalLong sizeLimit) {
    mounted.putIfAbsent(folder, "memory " + sizeLimit.orElse(0));
  }

  @Override
  public void nfs(String export, Path folder, List<String> options) {
    if (export.startsWith("dead:")) {
      revival.join();
    }
    mounted.putIfAbsent(folder, export + " " + options);
  }

  @Override
  public void bind(Path source, Path target) {
    try {
      mounted.put(target, source.toRealPath().toString());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void unmountBelow(Path path) {
    mounted.keySet().removeIf(place -> place.startsWith(path));
  }
}
