/// Carries what flows between a client and a pod, such as its log, by way of the pod's node.
@NullMarked
package kemudi.server.streams;

import org.jspecify.annotations.NullMarked;
