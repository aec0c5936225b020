/// Bounds, counts and records the requests on the API's port. Callers inside the process pass none
/// of this.
@NullMarked
package kemudi.server.traffic;

import org.jspecify.annotations.NullMarked;
