/// The one way to read and write API objects, the same in the server's process and across the
/// network, and the `Status` errors that both raise.
@NullMarked
package kemudi.model.client;

import org.jspecify.annotations.NullMarked;
