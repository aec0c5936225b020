/// The kernel's network state that the JDK does not reach: routes, sysctls, raw sockets and the
/// news of changed rules. Reading any of it starts no process, so it can be looked at every second.
@NullMarked
package kemudi.node.network.kernel;

import org.jspecify.annotations.NullMarked;
