package kemudi.model;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;

/// Ports for tests that must name one before anything listens on it. They lie below those that the
/// kernel hands out, and each JVM has a block of its own, so nothing takes one in the meantime.
public final class FreePorts {
  private static final int LOWEST = 20_000;
  private static final int END = 30_000;
  private static final int BLOCK = 500;

  /// The first port of this JVM's block, which it holds to keep other JVMs out.
  private static final ServerSocket CLAIM = claim();

  private static int tried;

  private FreePorts() {}

  /// One that is free for TCP and for UDP.
  public static synchronized int next() {
    for (int i = 0; i < BLOCK; i++) {
      int port = CLAIM.getLocalPort() + 1 + tried++ % (BLOCK - 1);
      try (var _ = new ServerSocket(port);
          var _ = new DatagramSocket(port)) {
        return port;
      } catch (IOException _) {
        // It is taken.
      }
    }
    throw new IllegalStateException("no port is free above " + CLAIM.getLocalPort());
  }

  private static ServerSocket claim() {
    for (int first = LOWEST; first < END; first += BLOCK) {
      try {
        return new ServerSocket(first, 1, InetAddress.getLoopbackAddress());
      } catch (IOException _) {
        // Another JVM has that block.
      }
    }
    throw new IllegalStateException("every block of ports from " + LOWEST + " is taken");
  }
}
