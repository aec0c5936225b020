/// The cluster's image registry: the OCI Distribution API on port 5000 of every node. This package
/// wires the store, the access rules and the API together, and leads the node's runtime to them.
@NullMarked
package kemudi.node.registry;

import org.jspecify.annotations.NullMarked;
