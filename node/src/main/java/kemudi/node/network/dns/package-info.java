/// The cluster's DNS, answered on every node from its own informers.
///
/// Names of the cluster are answered on the thread that receives them. All others go to the host's
/// resolvers, whose replies pass through as bytes, so that no record type needs to be understood.
@NullMarked
package kemudi.node.network.dns;

import org.jspecify.annotations.NullMarked;
