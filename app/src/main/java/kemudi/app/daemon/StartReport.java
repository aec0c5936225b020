package kemudi.app.daemon;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import kemudi.model.host.Layout;

/// The file in which a daemon that systemd started writes the [Replies] about its start, for want
/// of a pipe to the command that asked for it.
record StartReport(Layout layout) {
  private static final Duration PAUSE = Duration.ofMillis(20);

  private Path file() {
    return layout.run().resolve("start.jsonl");
  }

  /// Empties it, so that no earlier start is taken for the next.
  void clear() throws IOException {
    write().close();
  }

  OutputStream write() throws IOException {
    Files.createDirectories(layout.run());
    return Files.newOutputStream(file());
  }

  /// What is written to it, as it comes, until the writer has ended.
  InputStream follow(BooleanSupplier writerLives) throws IOException {
    return new FilterInputStream(Files.newInputStream(file())) {
      @Override
      public int read(byte[] into, int offset, int length) throws IOException {
        while (writerLives.getAsBoolean()) {
          int count = super.read(into, offset, length);
          if (count >= 0) {
            return count;
          }
          LockSupport.parkNanos(PAUSE.toNanos());
        }
        return super.read(into, offset, length);
      }
    };
  }
}
