package kemudi.node.network.kernel;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import kemudi.model.net.IpAddress;

/// This machine's network cards and their addresses.
public final class Links {
  private static final int ETHERNET_MTU = 1500;
  private static final int ETHTOOL = 0x8946;
  private static final int SET_TRANSMIT_CHECKSUM = 0x17;
  private static final int ANY_UNUSED_PROTOCOL = 253;

  private Links() {}

  public static boolean isLocal(IpAddress address) {
    try {
      return address.isLoopback() || NetworkInterface.getByInetAddress(address.inet()) != null;
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The MTU of the card that has an address, or Ethernet's if no real card does.
  public static int mtuAt(IpAddress address) {
    try {
      NetworkInterface card = NetworkInterface.getByInetAddress(address.inet());
      return card == null || card.isLoopback() ? ETHERNET_MTU : card.getMTU();
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Has the kernel work out the checksums of what a link sends, as `ethtool -K LINK tx off` does.
  public static void stopChecksumOffload(String link) throws IOException {
    try (RawSocket socket = new RawSocket(RawSocket.INET, ANY_UNUSED_PROTOCOL)) {
      socket.control(
          ETHTOOL,
          link,
          ByteBuffer.allocate(8)
              .order(ByteOrder.nativeOrder())
              .putInt(SET_TRANSMIT_CHECKSUM)
              .array());
    }
  }
}
