/// The container runtime: a containerd of our own that outlives the daemon, and the CRI calls that
/// drive it or any other runtime. It knows sandboxes and containers, and nothing of the API.
@NullMarked
package kemudi.node.runtime;

import org.jspecify.annotations.NullMarked;
