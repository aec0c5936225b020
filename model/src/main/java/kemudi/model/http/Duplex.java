package kemudi.model.http;

import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import kemudi.model.lifecycle.Threads;

/// An upgraded connection, for one thread that reads and one that writes. Either may wait for as
/// long as the peer likes, since a terminal can be silent for hours.
///
/// @param out whose closing ends this direction alone
/// @param hangUp closes the connection without waiting
public record Duplex(InputStream in, OutputStream out, Runnable hangUp) implements AutoCloseable {
  private static final Duration NO_LIMIT = Duration.ofDays(365);
  private static final int PIECE = 64 << 10;

  /// How long a client may take over the last of what it was sent. If the connection closed first,
  /// the client's next ping would reset it and destroy what has yet to be delivered.
  static final Duration LINGER = Duration.ofMinutes(10);

  /// Carries each direction of a connection to its end, by default byte for byte.
  public interface Carrier {
    Carrier PLAIN = new Carrier() {};

    default void toServer(Duplex client, Duplex server) throws IOException {
      copy(client.in, server.out);
    }

    default void toClient(Duplex server, Duplex client) throws IOException {
      copy(server.in, client.out);
    }
  }

  /// Takes over a paused socket, of which `early` has been read already.
  public static Duplex of(NetSocket socket, Buffer early) {
    IncomingBytes incoming = IncomingBytes.of(socket, NO_LIMIT, () -> {});
    // A failure overtakes the bytes that came before it. The end, which follows, does not.
    socket.exceptionHandler(_ -> {}).resume();
    return new Duplex(
        new SequenceInputStream(new ByteArrayInputStream(early.getBytes()), incoming),
        new ReplyStream(socket, NO_LIMIT) {
          @Override
          public void close() throws IOException {
            flush();
            Upgrades.endOutput(socket);
          }
        },
        () -> {
          incoming.close();
          socket.close().onFailure(_ -> {});
        });
  }

  /// Carries each way until the server has ended and the client has all that it sent, or until the
  /// client has left. Closes both.
  public static void join(Duplex client, Duplex server, Carrier carrier) throws IOException {
    CountDownLatch left = new CountDownLatch(1);
    try (Threads threads = new Threads("upgraded connection");
        client;
        server) {
      threads.start(
          () -> {
            feed(client, server, carrier);
            left.countDown();
          });
      carrier.toClient(server, client);
      server.close();
      client.out.close();
      var _ = left.await(LINGER.toSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      throw Futures.interrupted(e);
    }
  }

  private static void feed(Duplex client, Duplex server, Carrier carrier) {
    try (server) {
      try {
        carrier.toServer(client, server);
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
