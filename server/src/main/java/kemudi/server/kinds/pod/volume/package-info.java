/// The defaults and checks of a pod's volumes, of the claims that they and StatefulSets embed, and
/// of the references to a pod's own fields that volumes share with environment variables.
@NullMarked
package kemudi.server.kinds.pod.volume;

import org.jspecify.annotations.NullMarked;
