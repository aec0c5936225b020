/// Rolls DeploymentConfigs out through ReplicationControllers. It does so itself, with no deployer
/// pod, and keeps a rollout's state on the controllers, where `oc` reads it and a restart finds it.
@NullMarked
package kemudi.server.controllers.deploymentconfigs;

import org.jspecify.annotations.NullMarked;
