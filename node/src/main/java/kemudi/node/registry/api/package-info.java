/// The OCI Distribution API. It turns requests into calls on a store, each after the check that it
/// needs, and refusals into the errors that clients show.
@NullMarked
package kemudi.node.registry.api;

import org.jspecify.annotations.NullMarked;
