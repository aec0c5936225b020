/// Puts the images of streams into the pods and workloads that refer to them.
@NullMarked
package kemudi.server.admission.images;

import org.jspecify.annotations.NullMarked;
