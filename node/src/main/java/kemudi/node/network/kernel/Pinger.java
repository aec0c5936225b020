package kemudi.node.network.kernel;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import kemudi.model.net.IpAddress;

/// Sends ICMP echo requests from one address. The other machine's kernel answers them, so the
/// answer says nothing of its daemon and does not wait for its CPU.
public final class Pinger implements AutoCloseable {
  private static final int ICMP = 1;
  private static final int IP_HEADER = 20;
  private static final byte ECHO_REQUEST = 8;
  private static final byte ECHO_REPLY = 0;
  private static final short IDENTIFIER = 0x6b65;

  private final RawSocket socket;
  private final short identifier;

  public Pinger(IpAddress source) throws IOException {
    this(source, IDENTIFIER);
  }

  /// It hears only the answers to requests with this identifier, which must be below 0x7800.
  public Pinger(IpAddress source, short identifier) throws IOException {
    this.identifier = identifier;
    socket = new RawSocket(RawSocket.INET, ICMP);
    try {
      socket.bind(socketAddress(source));
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  /// Sends a request that is `size` bytes long as an IP packet. One with no route is simply lost.
  public void send(IpAddress target, int size) {
    // The rest is zeros, so these two words alone make the checksum.
    short checksum = (short) ~((ECHO_REQUEST << 8) + identifier);
    ByteBuffer request =
        ByteBuffer.allocate(size - IP_HEADER)
            .put(0, ECHO_REQUEST)
            .putShort(2, checksum)
            .putShort(4, identifier);
    socket.send(request.array(), socketAddress(target));
  }

  /// Who has answered since the last call, each with the size of its largest answer.
  public Map<IpAddress, Integer> takeAnswers() {
    Map<IpAddress, Integer> largest = new HashMap<>();
    socket.drain(
        packet -> {
          int icmp = (packet.get(0) & 0xf) * 4;
          if (packet.limit() >= icmp + 8
              && packet.get(icmp) == ECHO_REPLY
              && packet.getShort(icmp + 4) == identifier) {
            largest.merge(IpAddress.ofV4(packet.getInt(12)), packet.limit(), Math::max);
          }
        });
    return largest;
  }

  private static byte[] socketAddress(IpAddress address) {
    return ByteBuffer.allocate(16)
        .order(ByteOrder.nativeOrder())
        .putShort(0, (short) RawSocket.INET)
        .put(4, address.bytes())
        .array();
  }

  @Override
  public void close() {
    socket.close();
  }
}
