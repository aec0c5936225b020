/// What admission does for the front door.
@NullMarked
package kemudi.server.admission.ingress;

import org.jspecify.annotations.NullMarked;
