/// The links of this node's pods: the CNI configuration that makes them, the addresses that they
/// hold, and the rules that every pod's packets pass.
@NullMarked
package kemudi.node.network.pods;

import org.jspecify.annotations.NullMarked;
