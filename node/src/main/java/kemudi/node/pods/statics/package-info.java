/// Static pods: those that files on this machine describe. They are pinned over the API's pods, so
/// the rest of the node treats them like any other, and a mirror pod shows each in the API.
@NullMarked
package kemudi.node.pods.statics;

import org.jspecify.annotations.NullMarked;
