/// Holds pods to the Pod Security Standard that their namespace's labels name. The wording of each
/// breach is upstream's, because people search for it and tools match it.
@NullMarked
package kemudi.server.admission.podsecurity;

import org.jspecify.annotations.NullMarked;
