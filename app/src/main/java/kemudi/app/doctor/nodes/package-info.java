/// The checks of one node.
@NullMarked
package kemudi.app.doctor.nodes;

import org.jspecify.annotations.NullMarked;
