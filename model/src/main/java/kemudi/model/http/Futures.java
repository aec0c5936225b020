package kemudi.model.http;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Future;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Waits for Vert.x from a thread that may block.
public final class Futures {
  private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

  private Futures() {}

  /// The result. A failure, a time-out and an interrupt each become an [IOException].
  public static <T> T await(Future<T> future, Duration patience) throws IOException {
    try {
      return future
          .toCompletionStage()
          .toCompletableFuture()
          .get(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      Throwable cause = requireNonNullElse(e.getCause(), e);
      throw cause instanceof IOException failure
          ? failure
          : new IOException(cause.getMessage(), cause);
    } catch (TimeoutException e) {
      throw new IOException("no answer within " + patience.toSeconds() + " s", e);
    } catch (InterruptedException e) {
      throw interrupted(e);
    }
  }

  /// Waits a little for something to close, and carries on if it does not.
  public static void awaitQuietly(Future<?> closing) {
    try {
      await(closing, Duration.ofSeconds(5));
    } catch (IOException e) {
      LOG.debug("did not close cleanly", e);
    }
  }

  static IOException interrupted(InterruptedException cause) {
    Thread.currentThread().interrupt();
    IOException failure = new InterruptedIOException("interrupted");
    failure.initCause(cause);
    return failure;
  }
}
