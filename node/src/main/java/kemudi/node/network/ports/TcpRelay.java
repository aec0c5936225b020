package kemudi.node.network.ports;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import kemudi.model.lifecycle.Threads;

/// Holds a TCP port, and passes connections to localhost on to a target.
final class TcpRelay implements AutoCloseable {
  private static final int BACKLOG = 1024;
  private static final int BUFFER = 32 * 1024;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);

  private final ServerSocketChannel listener;
  private final InetSocketAddress target;
  private final Threads threads = new Threads("tcp relay");

  TcpRelay(InetSocketAddress address, InetSocketAddress target) throws IOException {
    this.target = target;
    listener = ServerSocketChannel.open(StandardProtocolFamily.INET);
    try {
      listener.bind(address, BACKLOG);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
    threads.start(this::accept);
  }

  private void accept() throws InterruptedException {
    while (listener.isOpen()) {
      try {
        SocketChannel client = listener.accept();
        threads.start(() -> relay(client));
      } catch (IOException _) {
        Thread.sleep(PAUSE_AFTER_FAILURE); // out of descriptors, for now
      }
    }
  }

  private void relay(SocketChannel client) throws InterruptedException {
    try (client;
        SocketChannel server = SocketChannel.open(StandardProtocolFamily.INET)) {
      // Until both sides have ended well, closing resets: a failure must not look like an end.
      client.setOption(StandardSocketOptions.SO_LINGER, 0);
      // Any other connection comes here only while its rule is missing, and so would ours.
      if (!client.socket().getLocalAddress().isLoopbackAddress()) {
        return;
      }
      server.connect(target);
      CompletableFuture<Boolean> sent = new CompletableFuture<>();
      threads.start(() -> sent.complete(copy(client, server)));
      if (copy(server, client) && sent.get()) {
        client.setOption(StandardSocketOptions.SO_LINGER, -1);
      }
    } catch (IOException | ExecutionException _) {
      // The client learns of it from the reset.
    }
  }

  /// Copies until one side ends, and returns whether it ended well.
  private static boolean copy(SocketChannel from, SocketChannel to) throws IOException {
    try {
      to.setOption(StandardSocketOptions.TCP_NODELAY, true);
      ByteBuffer buffer = ByteBuffer.allocate(BUFFER);
      while (from.read(buffer.clear()) >= 0) {
        to.write(buffer.flip());
      }
      to.shutdownOutput();
      return true;
    } catch (IOException _) {
      try (from;
          to) {
        return false;
      }
    }
  }

  @Override
  public void close() throws IOException {
    threads.close();
    listener.close();
  }
}
