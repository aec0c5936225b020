/// The network against the real kernel: Services, ports, DNS, policy, paths between nodes, healing.
@NullMarked
package kemudi.e2e.network;

import org.jspecify.annotations.NullMarked;
