/// What the binder, the scheduler and the nodes must agree on about claims and their volumes. All
/// of it is pure.
@NullMarked
package kemudi.model.storage;

import org.jspecify.annotations.NullMarked;
