package kemudi.model.http;

import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/// Keeps a listener's connections few, and closes those on which nothing is being asked. That also
/// ends a client that sends its headers a byte at a time, and leaves a silent terminal alone.
final class Connections {
  /// How many connections there may be, and how long one may go without a request.
  record Limits(int total, int perAddress, Duration firstRequest, Duration nextRequest) {
    /// Go's clients keep an idle connection for 90 s, and do not expect it to be closed under them.
    static final Limits USUAL =
        new Limits(16_384, 4_096, Duration.ofSeconds(30), Duration.ofMinutes(2));
  }

  private static final class Use {
    final String address;
    final Handshake handshake;
    int requests;
    long deadline;
    long timer;

    Use(String address, Handshake handshake) {
      this.handshake = handshake;
      this.address = address;
    }
  }

  private final Vertx vertx;
  private final Limits limits;
  private final Map<HttpConnection, Use> open = new HashMap<>();
  private final Map<String, Integer> perAddress = new HashMap<>();

  Connections(Vertx vertx, Limits limits) {
    this.vertx = vertx;
    this.limits = limits;
  }

  /// Takes in a new connection, or closes it. When all places are taken, an idle one makes room.
  synchronized void opened(HttpConnection connection, Handshake handshake) {
    Use use = new Use(connection.remoteAddress().hostAddress(), handshake);
    if (perAddress.getOrDefault(use.address, 0) >= limits.perAddress()
        || (open.size() >= limits.total() && !closeIdlest())) {
      close(connection);
      return;
    }
    open.put(connection, use);
    perAddress.merge(use.address, 1, Integer::sum);
    connection.closeHandler(_ -> forget(connection));
    use.deadline = System.nanoTime() + limits.firstRequest().toNanos();
    review(connection);
  }

  private boolean closeIdlest() {
    Optional<HttpConnection> idlest =
        open.entrySet().stream()
            .filter(each -> each.getValue().requests == 0)
            .min(Comparator.comparingLong(each -> each.getValue().deadline))
            .map(Map.Entry::getKey);
    idlest.ifPresent(this::close);
    return idlest.isPresent();
  }

  synchronized Handshake handshake(HttpConnection connection) {
    Use use = open.get(connection);
    return use == null ? Handshake.of(connection) : use.handshake;
  }

  synchronized void began(HttpConnection connection) {
    Use use = open.get(connection);
    if (use != null) {
      use.requests++;
    }
  }

  /// After an upgrade the connection is the handler's, and tells us nothing more.
  synchronized void ended(HttpConnection connection, boolean upgraded) {
    Use use = open.get(connection);
    if (upgraded) {
      forget(connection);
    } else if (use != null) {
      use.requests--;
      use.deadline = System.nanoTime() + limits.nextRequest().toNanos();
    }
  }

  private synchronized void review(HttpConnection connection) {
    Use use = open.get(connection);
    if (use == null) {
      return;
    }
    Duration left =
        use.requests > 0
            ? limits.nextRequest()
            : Duration.ofNanos(use.deadline - System.nanoTime());
    if (left.isPositive()) {
      use.timer = vertx.setTimer(left.toMillis() + 1, _ -> review(connection));
    } else {
      close(connection);
    }
  }

  private void close(HttpConnection connection) {
    forget(connection);
    connection.close().onFailure(_ -> {});
  }

  private synchronized void forget(HttpConnection connection) {
    Use use = open.remove(connection);
    if (use != null) {
      vertx.cancelTimer(use.timer);
      perAddress.computeIfPresent(use.address, (_, count) -> count == 1 ? null : count - 1);
    }
  }
}
