package kemudi.node.registry.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import kemudi.model.http.Exchange;
import kemudi.model.net.Ports;
import kemudi.node.registry.oci.RegistryError;

/// Admits the container runtime alone. Every local user and host-network pod can reach a loopback
/// port, so the runtime shows a secret from a file that only root can read.
public final class SecretDoor implements Door {
  public static final String HEADER = "X-Kemudi-Runtime";

  private final String secret;

  public SecretDoor(String secret) {
    this.secret = secret;
  }

  @Override
  public Visit admit(Exchange exchange) {
    if (!MessageDigest.isEqual(secret.getBytes(UTF_8), exchange.header(HEADER).getBytes(UTF_8))) {
      throw RegistryError.Code.DENIED.because(
          "this port is for the node's container runtime: use port " + Ports.REGISTRY);
    }
    return Visit.OF_RUNTIME;
  }
}
