package kemudi.node.ingress.plan;

import java.util.Map;
import kemudi.model.net.IpAddress;

/// The addresses that share a backend's requests, each with a weight from 1 to [#HEAVIEST].
public record Members(Map<Member, Integer> weights) {
  public static final Members NONE = new Members(Map.of());
  public static final int HEAVIEST = 256;

  /// One pod's port.
  public record Member(IpAddress address, int port) {
    @Override
    public String toString() {
      return address + ":" + port;
    }
  }
}
