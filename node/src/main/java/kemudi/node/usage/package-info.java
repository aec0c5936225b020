/// Reads what the machine and its pods use, from the kernel, and writes it in the forms that
/// monitoring expects of a node. It reads when it is asked and at no other time. Acting on a
/// shortage is left to `node.pods`.
@NullMarked
package kemudi.node.usage;

import org.jspecify.annotations.NullMarked;
