package kemudi.node.network.nat;

import java.net.InetSocketAddress;
import kemudi.model.net.IpAddress;

/// Where a connection is sent.
///
/// @param local whether it is on this node
public record Backend(IpAddress address, int port, boolean local) implements Comparable<Backend> {
  public InetSocketAddress socket() {
    return new InetSocketAddress(address.inet(), port);
  }

  @Override
  public int compareTo(Backend other) {
    int order = address.compareTo(other.address);
    return order != 0 ? order : Integer.compare(port, other.port);
  }

  @Override
  public String toString() {
    return address + ":" + port;
  }
}
