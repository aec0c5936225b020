/// Starts Builds when their triggers fire, gives each a pod in its turn, and reports how that pod
/// fares. All of its state is in those objects, so a restart loses nothing.
@NullMarked
package kemudi.server.controllers.builds;

import org.jspecify.annotations.NullMarked;
