/// What the server, the node and the commands agree on about builds: their phases, their sources,
/// and the shape of the pod in which one runs.
@NullMarked
package kemudi.model.build;

import org.jspecify.annotations.NullMarked;
