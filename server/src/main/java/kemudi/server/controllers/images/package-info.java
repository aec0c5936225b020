/// Keeps image streams in line with the registry and with their specs, and moves workloads to the
/// new images of the tags that they follow.
@NullMarked
package kemudi.server.controllers.images;

import org.jspecify.annotations.NullMarked;
