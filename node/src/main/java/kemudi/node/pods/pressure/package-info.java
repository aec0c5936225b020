/// Keeps a node from running out of memory, disk space, inodes and process ids: it removes what
/// nothing needs, and then evicts pods. It also holds pods to their limits on disk. It only gives
/// orders; each pod's own worker carries them out.
@NullMarked
package kemudi.node.pods.pressure;

import org.jspecify.annotations.NullMarked;
