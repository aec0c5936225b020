/// The Node kind.
@NullMarked
package kemudi.server.kinds.node;

import org.jspecify.annotations.NullMarked;
