/// NetworkPolicy, enforced on the node of the pod that a policy selects: in the forward hook, and
/// for what a pod sends to its own node, in the input hook. Both see addresses after translation.
@NullMarked
package kemudi.node.network.policy;

import org.jspecify.annotations.NullMarked;
