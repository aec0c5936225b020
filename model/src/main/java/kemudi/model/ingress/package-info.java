/// Which sites the front door serves for Ingresses and Routes, and why not the others. [Sites#of]
/// is a pure function, so status, authorization and every node have the same answer. How the sites
/// are served is up to the nodes.
@NullMarked
package kemudi.model.ingress;

import org.jspecify.annotations.NullMarked;
