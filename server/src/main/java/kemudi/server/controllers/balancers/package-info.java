/// The server's half of the built-in LoadBalancer. Nodes bind the ports and carry the traffic.
@NullMarked
package kemudi.server.controllers.balancers;

import org.jspecify.annotations.NullMarked;
