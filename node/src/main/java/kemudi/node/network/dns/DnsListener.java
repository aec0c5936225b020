package kemudi.node.network.dns;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Predicate;
import kemudi.model.lifecycle.Threads;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Takes queries over UDP and TCP on one port.
final class DnsListener implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DnsListener.class);
  private static final int MOST_CONNECTIONS = 512;
  private static final int QUEUED_BYTES = 1 << 20;
  private static final Duration IDLE = Duration.ofSeconds(10);

  private final Resolver resolver;
  private final Predicate<InetAddress> welcome;
  private final DatagramChannel datagrams;
  private final ServerSocket connections;
  private final Threads threads = new Threads("dns");
  private final Semaphore room = new Semaphore(MOST_CONNECTIONS);

  /// Binds and begins to answer the clients that are `welcome`. Others get no reply at all.
  DnsListener(InetSocketAddress address, Resolver resolver, Predicate<InetAddress> welcome)
      throws IOException {
    this.resolver = resolver;
    this.welcome = welcome;
    datagrams = DatagramChannel.open(StandardProtocolFamily.INET);
    connections = ServerSocketChannel.open(StandardProtocolFamily.INET).socket();
    try {
      connections.bind(address, MOST_CONNECTIONS);
      datagrams
          .setOption(StandardSocketOptions.SO_RCVBUF, QUEUED_BYTES)
          .bind(connections.getLocalSocketAddress());
    } catch (IOException e) {
      close();
      throw e;
    }
    // A thread of its own, so that no lookup waits behind the API's work.
    Thread.ofPlatform().name("dns").daemon().start(this::receive);
    threads.start(this::accept);
  }

  int port() {
    return connections.getLocalPort();
  }

  private void receive() {
    ByteBuffer buffer = ByteBuffer.allocateDirect(4096);
    while (datagrams.isOpen()) {
      try {
        if (datagrams.receive(buffer.clear()) instanceof InetSocketAddress client
            && welcome.test(client.getAddress())) {
          DnsQuery.read(buffer.flip(), false)
              .ifPresent(
                  query -> {
                    var _ = resolver.resolve(query).thenAccept(reply -> send(reply, client));
                  });
        }
      } catch (ClosedChannelException _) {
        return;
      } catch (IOException | RuntimeException e) {
        LOG.warn("could not answer a DNS query", e);
      }
    }
  }

  private void send(ByteBuffer reply, SocketAddress client) {
    try {
      datagrams.send(reply, client);
    } catch (IOException e) {
      LOG.debug("could not reply to {}", client, e); // its pod is gone
    }
  }

  private void accept() throws InterruptedException {
    while (!connections.isClosed()) {
      room.acquire();
      try {
        Socket client = connections.accept();
        threads.start(() -> serve(client));
      } catch (IOException _) {
        room.release();
        Thread.sleep(Duration.ofMillis(100)); // out of descriptors, for now
      }
    }
  }

  private void serve(Socket client) throws InterruptedException {
    try (client) {
      client.setSoTimeout((int) IDLE.toMillis());
      client.setTcpNoDelay(true);
      DataInputStream in = new DataInputStream(client.getInputStream());
      while (welcome.test(client.getInetAddress())) {
        Optional<DnsQuery> query = DnsQuery.read(ByteBuffer.wrap(Frames.read(in)), true);
        if (query.isEmpty()) {
          return;
        }
        Frames.write(client.getOutputStream(), resolver.resolve(query.get()).get());
      }
    } catch (IOException | ExecutionException _) {
      // The client has left, or has been silent for too long.
    } finally {
      room.release();
    }
  }

  @Override
  public void close() throws IOException {
    try (datagrams;
        connections) {
      threads.close();
    }
  }
}
