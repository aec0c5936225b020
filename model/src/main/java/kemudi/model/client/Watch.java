package kemudi.model.client;

import org.jspecify.annotations.Nullable;

/// A stream of changes, for one thread to read.
public interface Watch extends AutoCloseable {
  /// Waits for the next change. Returns null once the stream has ended, and throws [ApiException]
  /// if it failed: with the reason `Expired`, only a new list can follow.
  @Nullable WatchEvent next() throws InterruptedException;

  @Override
  void close();
}
