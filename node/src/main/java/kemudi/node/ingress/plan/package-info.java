/// What one node's front door should be doing, as values: a [Plan], whose change takes a reload,
/// and the [Members] of each backend, which change in place.
@NullMarked
package kemudi.node.ingress.plan;

import org.jspecify.annotations.NullMarked;
