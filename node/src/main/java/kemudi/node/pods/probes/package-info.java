/// Runs containers' probes and hooks, and keeps what they found for the planner to read.
@NullMarked
package kemudi.node.pods.probes;

import org.jspecify.annotations.NullMarked;
