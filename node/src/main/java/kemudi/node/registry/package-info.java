/// The cluster's image registry: the OCI Distribution API on port 5000 of every node.
@NullMarked
package kemudi.node.registry;

import org.jspecify.annotations.NullMarked;
