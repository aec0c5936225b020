/// The kinds of dynamic resource allocation. They are checked and stored, and no device is
/// allocated by them. Fields of alpha features are dropped, as upstream drops them.
@NullMarked
package kemudi.server.kinds.devices;

import org.jspecify.annotations.NullMarked;
