package kemudi.node.builds;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.api.core.Namespace;
import kemudi.model.client.Query;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Component;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;

/// buildah's storage on this node: a folder for each namespace that builds. It is named by the
/// namespace's uid, so that a later namespace of the same name starts empty.
public final class BuildCaches implements Component {
  private final NodeContext context;
  private final Path root;
  private final WorkQueue<Path> sweeps;
  private final AtomicBoolean watching = new AtomicBoolean();

  public BuildCaches(NodeContext context) {
    this.context = context;
    this.root = root(context.layout());
    this.sweeps = new WorkQueue<>("build caches", context.timers());
  }

  static Path root(Layout layout) {
    return layout.data().resolve("builds");
  }

  @Override
  public void start() {
    sweeps.serve(1, _ -> sweep());
    if (Files.isDirectory(root)) {
      watch();
      sweeps.add(root);
    }
  }

  Path of(String namespace) throws IOException {
    String uid = context.client().get(Namespace.TYPE, ObjectKey.cluster(namespace)).uid();
    Files.setAttribute(Files.createDirectories(root), "unix:mode", 0700);
    watch();
    return Files.createDirectories(root.resolve(uid));
  }

  /// A node that has never built watches nothing.
  private void watch() {
    if (watching.compareAndSet(false, true)) {
      context
          .informers()
          .of(Namespace.TYPE)
          .onEvent(
              (_, after) -> {
                if (after == null) {
                  sweeps.add(root);
                }
              });
    }
  }

  private Next sweep() {
    try (Stream<Path> listed = Files.list(root)) {
      // The folders first, or that of a namespace made in between would look abandoned.
      List<Path> folders = listed.toList();
      Set<String> living =
          context.client().list(Namespace.TYPE, Query.ALL).items().stream()
              .map(Namespace::uid)
              .collect(Collectors.toSet());
      for (Path folder : folders) {
        if (!living.contains(String.valueOf(folder.getFileName()))) {
          SafeFiles.deleteTree(folder);
        }
      }
      return Next.DONE;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    sweeps.close();
  }
}
