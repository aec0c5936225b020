/// Why a workload or a build lacks the pods that it wants: what stops them from being made, and
/// then what [kemudi.app.doctor.pods.PodWalk] says of those that are.
@NullMarked
package kemudi.app.doctor.workloads;

import org.jspecify.annotations.NullMarked;
