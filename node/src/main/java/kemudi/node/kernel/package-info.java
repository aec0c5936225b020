/// Reads the kernel's accounts of control groups, for those who report them and those who act on
/// them.
@NullMarked
package kemudi.node.kernel;

import org.jspecify.annotations.NullMarked;
