package kemudi.node.pods.statics;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Next;
import kemudi.model.control.Overlay;
import kemudi.model.control.WorkQueue;
import kemudi.model.json.MalformedException;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Keeps the node's pinned pods equal to the files of a folder.
public final class StaticPods implements Component {
  private static final Logger LOG = LoggerFactory.getLogger(StaticPods.class);
  private static final int LARGEST_FILE = 1 << 20;

  /// An editor may move a file away before it writes the new one.
  private static final Duration SETTLE = Duration.ofMillis(200);

  /// For what no watch tells of: the target of a link, and anything if the watch has failed.
  private static final Duration REREAD = Duration.ofSeconds(20);

  private final NodeContext context;
  private final Path folder;
  private final Overlay<Pod> pods;
  private final MirrorPods mirrors;
  private final WorkQueue<Path> queue;
  private @Nullable FolderWatch watch;
  private Set<String> reported = Set.of();

  /// `etc` is the machine's `/etc`.
  public StaticPods(NodeContext context, Path etc) {
    this.context = context;
    this.folder = folder(etc);
    this.pods = context.podOverlay();
    this.mirrors = new MirrorPods(context);
    this.queue = new WorkQueue<>("static pods", context.timers());
  }

  private static Path folder(Path etc) {
    return etc.resolve("kubernetes/manifests");
  }

  /// Removes the folders that a start made, unless something has been put in them.
  public static void undo(Path etc) {
    if (!Files.isSymbolicLink(folder(etc))
        && folder(etc).toFile().isDirectory()
        && folder(etc).toFile().delete()) {
      var _ = etc.resolve("kubernetes").toFile().delete();
    }
  }

  /// The pods of the last daemon must be pinned by now: those whose file is broken go on.
  @Override
  public void start() {
    try {
      watch = new FolderWatch(folder, () -> queue.addAfter(folder, SETTLE));
      Files.createDirectories(folder);
    } catch (IOException e) {
      LOG.warn("cannot make or watch {}: {}", folder, e.toString());
    }
    // A pod that replaces another starts when that one has gone.
    pods.seen()
        .onEvent(
            (before, after) -> {
              if (after == null
                  && requireNonNull(before).annotations().containsKey(PodManifest.FILE)) {
                queue.addAfter(folder, Duration.ZERO);
              }
            });
    scan().delay().ifPresent(delay -> queue.addAfter(folder, delay));
    queue.serve(1, _ -> scan());
    mirrors.start();
  }

  private Next scan() {
    boolean watched = renewWatch();
    Set<String> complaints = new TreeSet<>();
    try {
      List<Path> files = files();
      watched &= files.stream().noneMatch(Files::isSymbolicLink);
      apply(wanted(files, complaints));
    } catch (IOException | UncheckedIOException e) {
      complaints.add(folder + " cannot be read, so its pods stay as they are: " + e);
      watched = false;
    }
    report(complaints);
    return watched ? Next.DONE : Next.after(REREAD);
  }

  private boolean renewWatch() {
    try {
      if (watch != null) {
        watch.renew();
      }
      return watch != null;
    } catch (IOException _) {
      return false;
    }
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .filter(
              file ->
                  !String.valueOf(file.getFileName()).startsWith(".") && !Files.isDirectory(file))
          .sorted()
          .toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  private Map<ObjectKey, Pod> wanted(List<Path> files, Set<String> complaints) {
    Map<ObjectKey, Pod> wanted = new HashMap<>();
    for (Path file : files) {
      for (Pod pod : podsOf(file, complaints)) {
        wanted.merge(pod.key(), pod, (first, second) -> choose(first, second, complaints));
      }
    }
    return wanted;
  }

  /// The file that has the pod keeps it, so a copy that an editor leaves behind changes nothing.
  private Pod choose(Pod first, Pod second, Set<String> complaints) {
    boolean secondHasIt =
        pods.pinned(second.key()).filter(now -> fileOf(now).equals(fileOf(second))).isPresent();
    Pod kept = secondHasIt ? second : first;
    complaints.add(
        fileOf(secondHasIt ? first : second)
            + " is ignored for pod "
            + kept.key()
            + ", which "
            + fileOf(kept)
            + " describes too");
    return kept;
  }

  private List<Pod> podsOf(Path file, Set<String> complaints) {
    try {
      if (!Files.isRegularFile(file) || Files.size(file) > LARGEST_FILE) {
        throw new MalformedException("it is not a plain file of at most 1 MiB");
      }
      // A file that is taken away and put back is a new pod, while a lost record of it is not.
      String written = file + " " + Files.getAttribute(file, "unix:ctime");
      return PodManifest.read(
              Files.readAllBytes(file),
              context.name(),
              warning -> complaints.add(file + ": " + warning))
          .stream()
          .map(
              pod ->
                  pod.editMetadata(
                      metadata ->
                          metadata
                              .withUid(PodManifest.hash(hashOf(pod) + written))
                              .withCreationTimestamp(context.timers().instant())
                              .putInAnnotations(PodManifest.FILE, file.toString())))
          .toList();
    } catch (IOException | MalformedException e) {
      List<Pod> earlier =
          pods.pinned().stream()
              .filter(pod -> fileOf(pod).equals(file.toString()) && !pod.isDeleting())
              .toList();
      String complaint =
          file
              + " cannot be used"
              + (earlier.isEmpty() ? ": " : ", so its pod runs on as it was: ")
              + (e instanceof IOException ? e : e.getMessage());
      if (complaints.add(complaint) && !reported.contains(complaint)) {
        earlier.forEach(
            pod -> context.events().warning(pod.reference(), "InvalidStaticPod", complaint));
      }
      return earlier;
    }
  }

  private void apply(Map<ObjectKey, Pod> wanted) {
    for (Pod running : pods.pinned()) {
      Pod next = wanted.remove(running.key());
      if (next != null && hashOf(next).equals(hashOf(running))) {
        pods.edit(
            running,
            pod ->
                pod.editMetadata(
                    metadata -> metadata.putInAnnotations(PodManifest.FILE, fileOf(next))));
      } else if (!running.isDeleting()) {
        long grace = Math.max(1, running.spec().terminationGracePeriodSecondsOr(30));
        pods.edit(
            running,
            pod ->
                pod.editMetadata(
                    metadata ->
                        metadata
                            .withDeletionTimestamp(context.timers().instant().plusSeconds(grace))
                            .withDeletionGracePeriodSeconds(grace)));
      }
    }
    wanted.values().forEach(pods::pin);
  }

  private void report(Set<String> complaints) {
    for (String complaint : complaints) {
      if (!reported.contains(complaint)) {
        LOG.warn("{}", complaint);
        // As upstream, a node's Events have its name for a uid, which is what `kubectl describe`
        // seeks.
        context
            .events()
            .warning(
                Node.TYPE
                    .named(ObjectKey.cluster(context.name()))
                    .reference()
                    .withUid(context.name()),
                "InvalidStaticPod",
                complaint);
      }
    }
    reported = complaints;
  }

  private static String fileOf(Pod pod) {
    return pod.annotations().getOrDefault(PodManifest.FILE, "");
  }

  private static String hashOf(Pod pod) {
    return pod.annotations().getOrDefault(PodManifest.HASH, "");
  }

  @Override
  public void close() {
    mirrors.close();
    queue.close();
    if (watch != null) {
      watch.close();
    }
  }
}
