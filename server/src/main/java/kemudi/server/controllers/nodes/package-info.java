/// A node's life as the server sees it: its share of the pod range, its going silent, the taints
/// that follow, and what becomes of its pods. The timing is upstream's.
@NullMarked
package kemudi.server.controllers.nodes;

import org.jspecify.annotations.NullMarked;
