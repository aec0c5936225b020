/// Carries what flows between a client and a pod: logs and sessions by way of the pod's node, and
/// proxied requests straight to the pod's address. A request has been authorized before it comes
/// here.
@NullMarked
package kemudi.server.streams;

import org.jspecify.annotations.NullMarked;
