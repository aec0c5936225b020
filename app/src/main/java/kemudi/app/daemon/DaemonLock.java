package kemudi.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Stopped;

/// Held by the one daemon of a machine. The kernel lets go of it however the daemon ends, so the
/// pid in it is never a stale one.
final class DaemonLock implements AutoCloseable {
  /// A command that looks for the daemon takes only this byte, so it can never keep one from
  /// starting.
  private static final int ALIVE = 1;

  private static final int ONLY_ONE = 0;

  private final FileChannel channel;

  private DaemonLock(FileChannel channel) {
    this.channel = channel;
  }

  static Path file(Layout layout) {
    return layout.run().resolve("daemon.pid");
  }

  static DaemonLock acquire(Layout layout) throws IOException {
    FileChannel channel =
        FileChannel.open(file(layout), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
    if (channel.tryLock(ONLY_ONE, 1, false) == null) {
      channel.close();
      throw new Problem(
          "already-running",
          "kemudi is already running on this machine",
          "End it first with `kemudi stop`.");
    }
    channel
        .truncate(0)
        .write(ByteBuffer.wrap((ProcessHandle.current().pid() + "\n").getBytes(UTF_8)));
    channel.lock(ALIVE, 1, false);
    return new DaemonLock(channel);
  }

  /// The daemon, if one runs. Never call it in the daemon: closing the file would drop the lock.
  static Optional<ProcessHandle> holder(Layout layout) throws IOException {
    if (!Files.exists(file(layout))) {
      return Optional.empty();
    }
    try (FileChannel probe = FileChannel.open(file(layout))) {
      return probe.tryLock(ALIVE, 1, true) != null
          ? Optional.empty()
          : ProcessHandle.of(Long.parseLong(Files.readString(file(layout)).strip()));
    }
  }

  /// Returns once no daemon runs, or false if one still does after this long.
  static boolean awaitRelease(Layout layout, Duration patience) throws IOException {
    try (FileChannel probe = FileChannel.open(file(layout))) {
      var released = new java.util.concurrent.FutureTask<>(() -> probe.lock(ALIVE, 1, true));
      Thread.ofPlatform().daemon().start(released);
      released.get(patience.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException _) {
      return false;
    } catch (ExecutionException e) {
      throw new IOException(e);
    } catch (InterruptedException e) {
      throw new Stopped(e);
    }
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
