package kemudi.model.http;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import java.util.concurrent.TimeUnit;

/// The I/O threads that everything in one process shares.
public final class EventLoops implements AutoCloseable {
  private final Vertx vertx =
      Vertx.vertx(
          new VertxOptions()
              .setEventLoopPoolSize(
                  Math.clamp(Runtime.getRuntime().availableProcessors() / 2, 1, 4))
              .setWorkerPoolSize(2)
              .setInternalBlockingPoolSize(2)
              .setUseDaemonThread(true)
              .setBlockedThreadCheckInterval(TimeUnit.MINUTES.toMillis(1))
              .setFileSystemOptions(
                  new FileSystemOptions()
                      .setClassPathResolvingEnabled(false)
                      .setFileCachingEnabled(false)));

  public Vertx vertx() {
    return vertx;
  }

  @Override
  public void close() {
    Futures.awaitQuietly(vertx.close());
  }
}
