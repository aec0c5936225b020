/// OpenShift's Route, which the front door serves beside Ingresses.
@NullMarked
package kemudi.server.kinds.route;

import org.jspecify.annotations.NullMarked;
