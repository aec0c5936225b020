package kemudi.node.network.ports;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.time.Duration;
import java.util.LinkedHashMap;
import kemudi.model.lifecycle.Threads;

/// Holds a UDP port, and passes datagrams from localhost on to a target and its replies back.
final class UdpRelay implements AutoCloseable {
  private static final int LONGEST_DATAGRAM = 65535;
  private static final int MOST_CLIENTS = 256;
  private static final Duration SILENCE = Duration.ofSeconds(30);

  private final DatagramChannel listener;
  private final InetSocketAddress target;
  private final Threads threads = new Threads("udp relay");

  /// Each client has a socket of its own towards the target. The least recently heard comes first.
  private final LinkedHashMap<InetSocketAddress, DatagramChannel> clients = new LinkedHashMap<>();

  UdpRelay(InetSocketAddress address, InetSocketAddress target) throws IOException {
    this.target = target;
    listener = DatagramChannel.open(StandardProtocolFamily.INET);
    try {
      listener.bind(address);
    } catch (IOException e) {
      listener.close();
      throw e;
    }
    threads.start(this::receive);
  }

  private void receive() throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(LONGEST_DATAGRAM);
    while (listener.receive(buffer.clear()) instanceof InetSocketAddress client) {
      if (client.getAddress().isLoopbackAddress()) {
        try {
          channelOf(client).write(buffer.flip());
        } catch (IOException _) {
          // Refused or lost, as any datagram may be.
        }
      }
    }
  }

  private DatagramChannel channelOf(InetSocketAddress client) throws IOException {
    DatagramChannel channel = clients.remove(client);
    if (channel == null || !channel.isOpen()) {
      DatagramChannel fresh = DatagramChannel.open(StandardProtocolFamily.INET);
      try {
        fresh.connect(target);
      } catch (IOException e) {
        fresh.close();
        throw e;
      }
      threads.start(() -> sendReplies(fresh, client));
      channel = fresh;
    }
    clients.put(client, channel);
    if (clients.size() > MOST_CLIENTS) {
      clients.pollFirstEntry().getValue().close();
    }
    return channel;
  }

  private void sendReplies(DatagramChannel channel, InetSocketAddress client) {
    try (channel) {
      channel.socket().setSoTimeout((int) SILENCE.toMillis());
      byte[] buffer = new byte[LONGEST_DATAGRAM];
      while (true) {
        DatagramPacket reply = new DatagramPacket(buffer, buffer.length);
        channel.socket().receive(reply);
        listener.send(ByteBuffer.wrap(buffer, 0, reply.getLength()), client);
      }
    } catch (IOException _) {
      // Silence or a refusal: the client's next datagram opens another socket.
    }
  }

  @Override
  public void close() throws IOException {
    threads.close();
    listener.close();
  }
}
