/// Keeps one pod of each DaemonSet on each node that suits it. The scheduler does the binding.
@NullMarked
package kemudi.server.controllers.daemons;

import org.jspecify.annotations.NullMarked;
