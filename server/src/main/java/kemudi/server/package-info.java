/// A server: the store, the API on top of it, the controllers and the scheduler. [ControlPlane]
/// wires them; each lives in a package below.
@NullMarked
package kemudi.server;

import org.jspecify.annotations.NullMarked;
