/// The kinds that keep pods running: Deployments, ReplicaSets, ReplicationControllers,
/// StatefulSets, DaemonSets and their revisions.
@NullMarked
package kemudi.server.kinds.apps;

import org.jspecify.annotations.NullMarked;
