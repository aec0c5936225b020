package kemudi.node.pods.statics;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchKey;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.Set;
import kemudi.model.lifecycle.Threads;

/// Tells of changes in a folder, which may be missing, or be removed and made again.
final class FolderWatch implements AutoCloseable {
  private final Path folder;
  private final WatchService service;
  private final Threads threads = new Threads("static pod files");
  private Set<WatchKey> keys = Set.of();

  FolderWatch(Path folder, Runnable changed) throws IOException {
    this.folder = folder;
    this.service = folder.getFileSystem().newWatchService();
    threads.start(
        () -> {
          while (true) {
            WatchKey key = service.take();
            key.pollEvents();
            key.reset();
            changed.run();
          }
        });
  }

  /// Call it before each look at the folder. It also watches the nearest folder above, which is
  /// where a move of the whole folder shows.
  void renew() throws IOException {
    Set<WatchKey> now = new HashSet<>();
    for (Path place = folder; place != null; place = place.getParent()) {
      if (Files.isDirectory(place)) {
        now.add(
            place.register(
                service,
                StandardWatchEventKinds.ENTRY_CREATE,
                StandardWatchEventKinds.ENTRY_MODIFY,
                StandardWatchEventKinds.ENTRY_DELETE));
        if (!place.equals(folder)) {
          break;
        }
      }
    }
    keys.stream().filter(key -> !now.contains(key)).forEach(WatchKey::cancel);
    keys = now;
  }

  @Override
  public void close() {
    threads.close();
    try {
      service.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
