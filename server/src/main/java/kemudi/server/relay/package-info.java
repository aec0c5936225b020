/// Passes a client's request on to another server, and the reply back, for aggregated APIs and the
/// `proxy` subresources. The client's credentials stay here, and no redirect is followed.
@NullMarked
package kemudi.server.relay;

import org.jspecify.annotations.NullMarked;
