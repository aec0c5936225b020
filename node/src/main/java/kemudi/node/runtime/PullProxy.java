package kemudi.node.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.node.context.NodeContext;

/// Gives containerd the proxy that the settings name. It reads its environment only at its start,
/// which comes before the server answers, so the variables are kept in a file.
public final class PullProxy implements Component {
  private final NodeContext context;
  private final Informer<ConfigMap> settings;
  private final WorkQueue<Path> queue;

  public PullProxy(NodeContext context) {
    this.context = context;
    this.settings = Settings.informer(context.informers());
    this.queue = new WorkQueue<>("pull proxy", context.timers());
  }

  private static Path file(Layout layout) {
    return layout.data().resolve("pull-proxy.env");
  }

  /// Lines of `NAME=VALUE`.
  static String saved(Layout layout) throws IOException {
    try {
      return Files.readString(file(layout));
    } catch (NoSuchFileException _) {
      return "";
    }
  }

  static String variables(Settings settings, ClusterNetwork network) {
    List<String> direct =
        new ArrayList<>(
            List.of(
                "localhost",
                "127.0.0.1",
                ".svc",
                "." + network.domain(),
                network.pods().toString(),
                network.services().toString()));
    direct.addAll(settings.get(Setting.PULL_NO_PROXY));
    return settings
        .get(Setting.PULL_PROXY)
        .map(
            url ->
                "HTTP_PROXY="
                    + url
                    + "\nHTTPS_PROXY="
                    + url
                    + "\nNO_PROXY="
                    + String.join(",", direct)
                    + "\n")
        .orElse("");
  }

  @Override
  public void start() {
    settings.onEvent((_, _) -> queue.add(file(context.layout())));
    queue.serve(1, this::follow);
  }

  /// The runtime's monitor starts the next containerd, and no container notices.
  private Next follow(Path file) {
    settings.awaitSynced();
    String wanted = variables(Settings.current(settings), context.network());
    try {
      if (!wanted.equals(saved(context.layout()))) {
        List<ProcessHandle> outdated = new Containerd(context.layout()).process().stream().toList();
        SafeFiles.writeSecret(file, wanted);
        Processes.end(outdated, Duration.ofSeconds(5));
      }
      return Next.DONE;
    } catch (IOException e) {
      throw new Problem(
          "data-unwritable",
          file + " cannot be written: " + e.getMessage(),
          "Free some space on its disk.",
          e);
    }
  }

  @Override
  public void close() {
    queue.close();
  }
}
