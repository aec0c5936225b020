package kemudi.server.context;

import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;

/// One server's member of etcd.
///
/// @param name the server's, which is also that of its node
/// @param clientPort on loopback
/// @param peerPort the same on every server
public record EtcdConfig(String name, int clientPort, int peerPort) {
  public static EtcdConfig of(String name) {
    return new EtcdConfig(name, Ports.ETCD_CLIENTS, Ports.ETCD_PEERS);
  }

  public String peerUrl(IpAddress address) {
    return "https://" + address + ":" + peerPort;
  }
}
