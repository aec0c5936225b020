/// Gets each container its image, by its pull policy and with its pod's pull secrets. A pull runs
/// beside the pod's worker, so a slow registry holds up neither the pod's deletion nor its status.
@NullMarked
package kemudi.node.pods.images;

import org.jspecify.annotations.NullMarked;
