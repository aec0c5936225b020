/// What the controllers do, seen through the API alone. The tests play the nodes' part, so they run
/// against any cluster that has no nodes, upstream's included.
@NullMarked
package kemudi.e2e.api;

import org.jspecify.annotations.NullMarked;
