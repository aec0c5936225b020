/// DeploymentConfig with the requests that `oc rollout` makes of it, and the marks on its
/// ReplicationControllers, which `oc` and the controller both read.
@NullMarked
package kemudi.server.kinds.deploymentconfigs;

import org.jspecify.annotations.NullMarked;
