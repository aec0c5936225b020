package kemudi.model.probe;

import java.util.List;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.IpAddress;

/// An address, protocol and port that takes calls. The address 0.0.0.0 stands for every address.
///
/// @param protocol as the API writes it, such as `TCP`
public record Dock(IpAddress address, String protocol, int port) {
  public static Dock of(JsonObject json) {
    if (!List.of("TCP", "UDP", "SCTP").contains(json.string("protocol"))) {
      throw Arguments.wrong("protocol", "TCP, UDP or SCTP");
    }
    return new Dock(
        Arguments.address(json, "address"), json.string("protocol"), Arguments.port(json, "port"));
  }

  static List<Dock> all(JsonArray array) {
    return array.objects().stream().map(Dock::of).toList();
  }

  public boolean isTcp() {
    return protocol.equals("TCP");
  }

  public Dock at(IpAddress other) {
    return new Dock(other, protocol, port);
  }

  public JsonObject json() {
    return JsonObject.of("address", address.toString())
        .with("protocol", protocol)
        .with("port", port);
  }

  @Override
  public String toString() {
    return (address.isV6() ? "[" + address + "]" : address)
        + ":"
        + port
        + (isTcp() ? "" : "/" + protocol);
  }
}
