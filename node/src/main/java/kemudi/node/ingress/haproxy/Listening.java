package kemudi.node.ingress.haproxy;

import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;

/// Where HAProxy has the sockets that a plan calls ports 80 and 443.
public record Listening(IpAddress address, int http, int https) {
  public static final Listening PUBLIC = new Listening(IpAddress.ANY, Ports.HTTP, Ports.HTTPS);
}
