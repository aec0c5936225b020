package kemudi.node.streams;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import kemudi.model.http.Duplex;

/// Passes SPDY frames between a client and a runtime, and answers the client's pings itself. A
/// runtime closes its socket as soon as it has written a command's last output. A ping that reached
/// it after that would reset the connection, and destroy what a slow client has yet to be sent.
final class SpdyRelay implements Duplex.Carrier {
  private static final int HEAD_BYTES = 8;
  private static final int PING = 0x8003_0006; // a control frame of version 3 and type 6
  private static final int PIECE = 64 << 10;

  /// Held for the whole of each frame that goes to the client.
  private final Object turn = new Object();

  @Override
  public void toServer(Duplex client, Duplex runtime) throws IOException {
    for (var head = head(client); head.isPresent(); head = head(client)) {
      if (head.get().getInt(0) == PING) {
        synchronized (turn) {
          pass(head.get(), client, client); // its answer is the ping itself
        }
      } else {
        pass(head.get(), client, runtime);
      }
    }
  }

  @Override
  public void toClient(Duplex runtime, Duplex client) throws IOException {
    for (var head = head(runtime); head.isPresent(); head = head(runtime)) {
      synchronized (turn) {
        pass(head.get(), runtime, client);
      }
    }
  }

  private static Optional<ByteBuffer> head(Duplex from) throws IOException {
    byte[] head = from.in().readNBytes(HEAD_BYTES);
    return head.length < HEAD_BYTES ? Optional.empty() : Optional.of(ByteBuffer.wrap(head));
  }

  private static void pass(ByteBuffer head, Duplex from, Duplex to) throws IOException {
    to.out().write(head.array(), head.arrayOffset(), HEAD_BYTES);
    for (int left = head.getInt(4) & 0xff_ffff; left > 0; left -= PIECE) {
      to.out().write(from.in().readNBytes(Math.min(left, PIECE)));
    }
    to.out().flush();
  }
}
