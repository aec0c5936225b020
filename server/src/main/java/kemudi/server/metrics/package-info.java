/// Serves `metrics.k8s.io` from what the nodes say when they are asked. Nothing is stored, and no
/// node is asked while nobody asks here.
@NullMarked
package kemudi.server.metrics;

import org.jspecify.annotations.NullMarked;
