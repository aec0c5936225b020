/// The cluster's image registry: the OCI Distribution API on port 5000 of every node. This package
/// holds a node's two ports, and leads its runtime to them and to outside registries.
@NullMarked
package kemudi.node.registry;

import org.jspecify.annotations.NullMarked;
