/// Nodes without a machine, for tests and benchmarks. The real code registers each one, renews its
/// Lease, admits and plans its pods and reports on them. Only the runtime, the network and the
/// volumes are make-believe, so it takes no root, program or port, and there are no logs, exec or
/// traffic. [kemudi.node.simulated.SimulatedNodes] is the way in.
@NullMarked
package kemudi.node.simulated;

import org.jspecify.annotations.NullMarked;
