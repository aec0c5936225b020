/// How a node shows itself to the cluster: its Node object, its Lease, and the port on which the
/// API server asks it about its pods.
@NullMarked
package kemudi.node.agent;

import org.jspecify.annotations.NullMarked;
