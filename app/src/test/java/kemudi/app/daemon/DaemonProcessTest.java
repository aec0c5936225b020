package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import kemudi.model.host.Layout;
import kemudi.model.host.SafeFiles;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DaemonProcessTest {
  /// Another command: it has its turn until its input ends. File locks are between processes.
  static final class Rival {
    public static void main(String[] arguments) throws IOException {
      try (var _ = new DaemonProcess(Layout.under(Path.of(arguments[0]))).takeTurn(_ -> {})) {
        System.out.println("mine");
        var _ = System.in.read();
      }
    }
  }

  @Test
  void aTurnAfterAResetLocksAFileThatOthersCanFind(@TempDir Path root) throws Exception {
    Layout layout = Layout.under(root);
    Process rival =
        new ProcessBuilder(
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Rival.class.getName(),
                root.toString())
            .start();
    try {
      assertThat(rival.inputReader().readLine()).isEqualTo("mine");
      CountDownLatch waiting = new CountDownLatch(1);
      FutureTask<FileChannel> turn =
          new FutureTask<>(() -> new DaemonProcess(layout).takeTurn(_ -> waiting.countDown()));
      Thread.ofPlatform().start(turn);
      waiting.await();
      SafeFiles.deleteTree(layout.run());
      rival.getOutputStream().close();

      try (var _ = turn.get()) {
        assertThat(layout.run().resolve("command.lock")).exists();
      }
    } finally {
      rival.destroy();
    }
  }
}
