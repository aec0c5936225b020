/// What a walk can see of the cluster, and the running of its checks.
@NullMarked
package kemudi.app.doctor.sight;

import org.jspecify.annotations.NullMarked;
