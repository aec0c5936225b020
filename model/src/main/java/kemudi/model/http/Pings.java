package kemudi.model.http;

import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpVersion;
import java.time.Duration;

/// Closes an HTTP/2 connection whose peer has stopped answering pings. All calls share that one
/// connection, and after an outage TCP's back-off can keep it silent for minutes.
final class Pings {
  static final Duration INTERVAL = Duration.ofSeconds(5);

  /// Rounds are counted, not seconds, so that a pause of our own loses no connection.
  private static final int SILENT_ROUNDS = 2;

  private final HttpConnection connection;
  private Future<?> answer = Future.succeededFuture();
  private int silence;

  private Pings(HttpConnection connection) {
    this.connection = connection;
  }

  /// Call this on the connection's event loop. Plain HTTP/2 is left alone: it leads to gRPC
  /// servers, which take frequent pings for abuse.
  static void keep(Vertx vertx, HttpConnection connection, Duration interval) {
    if (connection.protocolVersion() == HttpVersion.HTTP_2 && connection.isSsl()) {
      Pings pings = new Pings(connection);
      long timer = vertx.setPeriodic(interval.toMillis(), _ -> pings.round());
      connection.closeHandler(_ -> vertx.cancelTimer(timer));
    }
  }

  private void round() {
    if (answer.isComplete()) {
      silence = 0;
      answer = connection.ping(Buffer.buffer(new byte[8]));
    } else if (++silence == SILENT_ROUNDS) {
      var _ = connection.close();
    }
  }
}
