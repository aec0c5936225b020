package kemudi.node.runtime;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.lifecycle.Problem;

/// A runtime that someone else runs.
public record OutsideRuntime(Layout layout, Path socket) implements RuntimeMonitor.Keeper {
  private static final Duration GRACE = Duration.ofSeconds(10);

  /// Says where our pods are, for whoever must end them with no daemon running.
  private static Path pointer(Layout layout) {
    return layout.run().resolve("outside-runtime");
  }

  @Override
  public void launch() {}

  @Override
  public void furnish(ContainerRuntime runtime) {
    try {
      if (!Files.exists(pointer(layout))
          || !Files.readString(pointer(layout)).equals(socket.toString())) {
        SafeFiles.write(pointer(layout), socket.toString());
      }
    } catch (IOException e) {
      throw new Problem(
          "run-folder",
          "Cannot write " + pointer(layout) + ": " + e,
          "Check that its folder can be written.",
          e);
    }
  }

  @Override
  public String advice() {
    return "Start the runtime that should listen on " + socket + ".";
  }

  /// Removes our pods, and no others, from the outside runtime that this node used, if it used one.
  public static void endPods(Layout layout) throws IOException {
    if (!Files.exists(pointer(layout))) {
      return;
    }
    OutsideRuntime outside = new OutsideRuntime(layout, Path.of(Files.readString(pointer(layout))));
    try (EventLoops loops = new EventLoops();
        CriRuntime runtime = new CriRuntime(loops.vertx(), outside.socket())) {
      List<Observed> pods = runtime.survey().keySet().stream().map(runtime::observe).toList();
      try (ExecutorService together = Executors.newVirtualThreadPerTaskExecutor()) {
        pods.stream()
            .flatMap(pod -> pod.alive().stream())
            .forEach(run -> together.execute(() -> runtime.stopContainer(run.id(), GRACE)));
      }
      for (Sandbox sandbox : pods.stream().flatMap(pod -> pod.sandboxes().stream()).toList()) {
        runtime.stopSandbox(sandbox.id());
        runtime.removeSandbox(sandbox.id());
      }
    } catch (RuntimeFailure e) {
      throw new Problem(
          "runtime-unreachable",
          "Cannot end this node's pods: " + e.getMessage(),
          outside.advice(),
          e);
    }
    Files.delete(pointer(layout));
  }
}
