/// Uses a registry from outside, as commands do: pushes small images, imports archives, lists and
/// removes. It speaks only HTTP, so it needs a login and no access to the daemon's files.
@NullMarked
package kemudi.node.registry.client;

import org.jspecify.annotations.NullMarked;
