/// Reads from an HTTP request who sent it, and as whom it acts. The headers that said so are taken
/// off the request, so that no proxy passes a credential on.
@NullMarked
package kemudi.server.auth.request;

import org.jspecify.annotations.NullMarked;
