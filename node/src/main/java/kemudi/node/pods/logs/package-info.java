/// Containers' logs: where they lie, which is upstream's layout because log collectors know it, how
/// they are kept small, and how they are read back.
@NullMarked
package kemudi.node.pods.logs;

import org.jspecify.annotations.NullMarked;
