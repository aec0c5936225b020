/// Where a node's registry ports lead: the images on this very machine if it is a server, and else
/// the server's, across its API port. Either way the server alone decides who may do what.
@NullMarked
package kemudi.node.registry.depot;

import org.jspecify.annotations.NullMarked;
