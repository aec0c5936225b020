/// Wires the parts of a node together: the runtime, pods, the network, the registry and the agent.
@NullMarked
package kemudi.node;

import org.jspecify.annotations.NullMarked;
