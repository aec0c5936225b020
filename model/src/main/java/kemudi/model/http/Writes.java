package kemudi.model.http;

import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;

/// Lets a writer run a little ahead of a stream. If it waited for each piece, it and the event loop
/// would take turns, and a busy machine makes every turn slow.
final class Writes {
  private static final int MOST_BYTES_AHEAD = 512 << 10;

  private record Piece(int length, Future<Void> written) {}

  private final WriteStream<Buffer> sink;
  private final Duration patience;
  private final Deque<Piece> pending = new ArrayDeque<>();
  private int ahead;

  /// `patience` limits the wait for each piece.
  Writes(WriteStream<Buffer> sink, Duration patience) {
    this.sink = sink;
    this.patience = patience;
  }

  /// Throws if this piece or an earlier one is known to have failed.
  void add(Buffer piece) throws IOException {
    ahead += piece.length();
    pending.add(new Piece(piece.length(), sink.write(piece)));
    while (!pending.isEmpty()
        && (ahead > MOST_BYTES_AHEAD || pending.getFirst().written().isComplete())) {
      awaitOldest();
    }
  }

  /// Returns once the stream has taken every piece.
  void drain() throws IOException {
    while (!pending.isEmpty()) {
      awaitOldest();
    }
  }

  private void awaitOldest() throws IOException {
    Piece oldest = pending.remove();
    ahead -= oldest.length();
    Futures.await(oldest.written(), patience);
  }
}
