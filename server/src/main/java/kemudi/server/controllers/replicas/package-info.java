/// ReplicaSets and ReplicationControllers, which differ only in how they spell their selector.
@NullMarked
package kemudi.server.controllers.replicas;

import org.jspecify.annotations.NullMarked;
