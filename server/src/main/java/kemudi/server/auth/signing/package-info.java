/// Turns approved certificate signing requests into certificates from the cluster's authority, and
/// clears old requests away. It approves nothing itself.
@NullMarked
package kemudi.server.auth.signing;

import org.jspecify.annotations.NullMarked;
