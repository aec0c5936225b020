package kemudi.node.pods.volumes;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import kemudi.model.api.core.NFSVolumeSource;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;
import kemudi.node.pods.plan.Refusal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The NFS volumes of one pod. Any look at a mount whose server is dead blocks for good, and would
/// take one of the few threads that carry all virtual ones with it. So each runs on a thread of its
/// own, and a pass only asks how it went.
final class NfsVolumes {
  private static final Logger LOG = LoggerFactory.getLogger(NfsVolumes.class);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  private final PodFolders folders;
  private final String podUid;
  private final Map<String, Place> mounted = new HashMap<>();
  private final Map<String, FutureTask<Place>> underWay = new HashMap<>();
  private volatile boolean abandoned;

  NfsVolumes(PodFolders folders, String podUid) {
    this.folders = folders;
    this.podUid = podUid;
  }

  Place mount(String volume, NFSVolumeSource source, List<String> options) throws IOException {
    Place known = mounted.get(volume);
    if (known != null) {
      return known;
    }
    String server = source.server();
    if (!server.matches("[\\w\\[:][\\w.:%\\[\\]-]*")) {
      throw Refusal.ofConfig(
          "the NFS server \"" + server + "\" is neither a host name nor an address");
    }
    String export =
        (server.contains(":") && !server.startsWith("[") ? "[" + server + "]" : server)
            + ":"
            + source.path();
    List<String> all =
        Stream.concat(options.stream(), Stream.of("ro").filter(_ -> source.readOnly())).toList();
    Path folder = folders.remote(podUid).resolve("volume." + volume);
    Place place =
        aside(
            volume,
            "the NFS server " + server,
            () -> {
              Files.createDirectories(
                  folder,
                  PosixFilePermissions.asFileAttribute(
                      PosixFilePermissions.fromString("rwx------")));
              folders.mounts().nfs(export, folder, all);
              return new Place(folder, source.readOnly(), false);
            });
    mounted.put(volume, place);
    return place;
  }

  boolean has(String volume) {
    return mounted.containsKey(volume);
  }

  /// One container's mount of a volume. The server is asked first, or the runtime would hang on it.
  Place place(Place whole, String subPath, String slot) throws IOException {
    return aside(
        "." + slot,
        "its NFS server",
        () -> {
          var _ = Files.getLastModifiedTime(whole.path());
          if (subPath.isEmpty()) {
            return whole;
          }
          Path target = folders.remote(podUid).resolve("subpath." + slot);
          new SubPaths(folders.mounts()).bind(whole.path(), subPath, target);
          return new Place(target, whole.readOnly(), false);
        });
  }

  /// Begins a piece of work unless it is under way, and gives its outcome if there is one soon.
  private Place aside(String key, String who, Callable<Place> work) throws IOException {
    boolean isNew = !underWay.containsKey(key);
    FutureTask<Place> task = underWay.computeIfAbsent(key, _ -> begin(work));
    try {
      Place place = task.get(isNew ? PATIENCE.toMillis() : 0, TimeUnit.MILLISECONDS);
      underWay.remove(key);
      return place;
    } catch (TimeoutException e) {
      throw new Refusal("FailedMount", who + " has not answered yet", e);
    } catch (ExecutionException e) {
      underWay.remove(key);
      switch (requireNonNull(e.getCause())) {
        case Problem problem -> throw new Refusal("FailedMount", problem.getMessage(), e);
        case IOException failure -> throw failure;
        case RuntimeException failure -> throw failure;
        default -> throw new IllegalStateException(e);
      }
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  private FutureTask<Place> begin(Callable<Place> work) {
    FutureTask<Place> task = new FutureTask<>(work);
    Thread.ofPlatform()
        .daemon()
        .name("nfs")
        .start(
            () -> {
              task.run();
              if (abandoned) {
                clearLateMounts();
              }
            });
    return task;
  }

  private void clearLateMounts() {
    try {
      folders.removeRemote(podUid);
    } catch (IOException | Problem e) {
      LOG.warn("cannot unmount {}: {}", folders.remote(podUid), e.toString());
    }
  }

  /// Says that the pod is over, so that a mount which completes after this is undone.
  void abandon() {
    abandoned = true;
  }
}
