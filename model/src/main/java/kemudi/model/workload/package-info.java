/// What Kubernetes' rules say about pods and nodes, for the parts that must agree on it: when a pod
/// is ready, what it asks for, and which nodes it accepts. All of it is pure.
@NullMarked
package kemudi.model.workload;

import org.jspecify.annotations.NullMarked;
