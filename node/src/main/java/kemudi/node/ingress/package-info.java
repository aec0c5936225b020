/// The front door of one node: HAProxy on ports 80 and 443, for as long as there is a site to
/// serve. Which sites those are is decided in `kemudi.model.ingress`.
@NullMarked
package kemudi.node.ingress;

import org.jspecify.annotations.NullMarked;
