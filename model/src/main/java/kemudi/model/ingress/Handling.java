package kemudi.model.ingress;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import kemudi.model.net.Cidr;

/// What the front door does to the requests of one Ingress or Route.
///
/// @param authority for [Protocol#REENCRYPT], whom to trust as PEM text; "" for the cluster's CA
/// @param bodyLimit in bytes, or 0 for none
/// @param timeout how long a pod may stay silent
/// @param allowed the only callers, or all if it is empty
/// @param closed whether every request is refused. The paths stay taken, or their requests would
///   fall to a shorter path, perhaps to the same Service with no guard in front.
public record Handling(
    Plain plain,
    Protocol protocol,
    String authority,
    long bodyLimit,
    Optional<Duration> timeout,
    List<Cidr> allowed,
    List<Cidr> denied,
    boolean closed) {
  /// What becomes of a request that came without TLS.
  public enum Plain {
    SERVE,
    REDIRECT,
    REFUSE
  }

  /// How the pods are spoken to.
  public enum Protocol {
    /// HTTP/1.1, unless the Service's `appProtocol` says otherwise.
    AS_DECLARED,
    HTTP,
    /// With no check of the pod's certificate, as is [#HTTP2_TLS].
    HTTPS,
    HTTP2,
    HTTP2_TLS,
    REENCRYPT,
    PASSTHROUGH
  }

  /// The same with what a Route's `tls` says.
  Handling terminated(Plain otherPlain, Protocol otherProtocol, String otherAuthority) {
    return new Handling(
        otherPlain, otherProtocol, otherAuthority, bodyLimit, timeout, allowed, denied, closed);
  }
}
