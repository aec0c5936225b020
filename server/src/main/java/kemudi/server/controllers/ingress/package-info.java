/// The server's share of the front door: its IngressClass, the status of Ingresses and Routes, and
/// certificates for the hosts that have none.
@NullMarked
package kemudi.server.controllers.ingress;

import org.jspecify.annotations.NullMarked;
