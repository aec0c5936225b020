/// Deployments: a ReplicaSet for each revision of the template, scaled so that one gives way to the
/// next. `kubectl rollout` and Helm read the annotations and conditions, so those are upstream's.
@NullMarked
package kemudi.server.controllers.deployments;

import org.jspecify.annotations.NullMarked;
