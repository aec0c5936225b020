/// Services as this node serves them: which frontends each has here, and where they lead.
@NullMarked
package kemudi.node.network.services;

import org.jspecify.annotations.NullMarked;
