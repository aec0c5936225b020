package kemudi.app.training;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.app.login.Kubeconfig;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import kemudi.model.join.JoinToken;

/// The trial run for one of the caches: `command`, `worker`, or else the one that holds everything.
/// It stays in a temporary folder and on loopback, and needs no root.
public final class TrainingRun {
  private TrainingRun() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("kemudi-training");
    Layout layout = Layout.under(folder);
    try {
      switch (arguments.length == 0 ? "" : arguments[0]) {
        case "command" -> TypicalCommands.run(layout);
        case "worker" -> runAsWorker(layout, folder);
        default -> run(layout);
      }
    } finally {
      SafeFiles.deleteTree(folder);
    }
    System.exit(0);
  }

  static void run(Layout layout) throws IOException {
    TypicalCommands.run(layout);
    try (TrialServer server = TrialServer.start(layout)) {
      TypicalWorker.run(layout, server.token());
      TypicalRequests.read(Kubeconfig.read(Kubeconfig.adminFile(layout)));
    }
    OwnClasses.load("kemudi/(node|app)|io/vertx/grpc");
  }

  /// The server is another process, so that none of its classes gets into a worker's memory.
  private static void runAsWorker(Layout layout, Path folder)
      throws IOException, InterruptedException {
    TypicalCommands.run(layout);
    Process server = TrialServer.spawn(folder);
    try (BufferedReader said = server.inputReader(UTF_8)) {
      TypicalWorker.run(layout, JoinToken.parse(requireNonNullElse(said.readLine(), "")));
    } finally {
      server.getOutputStream().close();
      server.waitFor();
    }
    OwnClasses.load("kemudi/node|kemudi/app/(daemon|join)|io/vertx/grpc");
  }
}
