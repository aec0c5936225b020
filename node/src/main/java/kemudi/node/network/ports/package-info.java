/// The sockets behind node ports, `hostPort`, LoadBalancer ports and external addresses.
///
/// The daemon binds a port before its rule is written. So `ss -ltn` shows it, a port that another
/// program holds is never taken, and what is sent to localhost can be relayed.
@NullMarked
package kemudi.node.network.ports;

import org.jspecify.annotations.NullMarked;
