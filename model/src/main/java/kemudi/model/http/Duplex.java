package kemudi.model.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import kemudi.model.lifecycle.Threads;

/// An upgraded connection, for one thread that reads and one that writes. Either may wait for as
/// long as the peer likes, since a terminal can be silent for hours.
///
/// @param hangUp closes the connection without waiting
public record Duplex(InputStream in, OutputStream out, Runnable hangUp) implements AutoCloseable {
  private static final Duration NO_LIMIT = Duration.ofDays(365);
  private static final int PIECE = 64 << 10;

  /// Takes over a paused socket, of which `early` has been read already.
  public static Duplex of(NetSocket socket, Buffer early) {
    IncomingBytes incoming = IncomingBytes.of(socket, NO_LIMIT, () -> {});
    // A failure overtakes the bytes that came before it. The end, which follows, does not.
    socket.exceptionHandler(_ -> {}).resume();
    return new Duplex(
        new SequenceInputStream(new ByteArrayInputStream(early.getBytes()), incoming),
        new ReplyStream(socket, NO_LIMIT),
        () -> {
          incoming.close();
          socket.close().onFailure(_ -> {});
        });
  }

  /// Copies each way until the server has ended and all that it sent has been passed on, or until
  /// the client has left. Closes both.
  public static void join(Duplex client, Duplex server) throws IOException {
    try (Threads threads = new Threads("upgraded connection");
        client;
        server) {
      threads.start(() -> feed(client, server));
      copy(server.in, client.out);
    }
  }

  private static void feed(Duplex client, Duplex server) {
    try (server) {
      try {
        copy(client.in, server.out);
      } catch (IOException _) {
        // A server that has stopped listening may have left an answer that is still to be read.
        client.in.transferTo(OutputStream.nullOutputStream());
      }
    } catch (IOException _) {
      // The client has left, and closing the server ends the other direction.
    }
  }

  /// Passes on each piece as it comes.
  public static void copy(InputStream from, OutputStream to) throws IOException {
    byte[] piece = new byte[PIECE];
    for (int length = from.read(piece); length >= 0; length = from.read(piece)) {
      to.write(piece, 0, length);
      to.flush();
    }
  }

  @Override
  public void close() {
    hangUp.run();
  }
}
