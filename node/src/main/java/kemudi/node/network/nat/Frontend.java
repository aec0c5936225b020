package kemudi.node.network.nat;

import kemudi.model.net.IpAddress;

/// What clients call. The address 0.0.0.0 stands for every address of this machine.
public record Frontend(IpAddress address, Protocol protocol, int port) {
  public static Frontend everywhere(Protocol protocol, int port) {
    return new Frontend(IpAddress.ANY, protocol, port);
  }

  public boolean isEverywhere() {
    return address.equals(IpAddress.ANY);
  }

  @Override
  public String toString() {
    return (isEverywhere() ? "port " : address + ":") + port + "/" + protocol.name();
  }
}
