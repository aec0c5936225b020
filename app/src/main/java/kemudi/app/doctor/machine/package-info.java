/// The checks of the machine that doctor runs on, which need root and no cluster, and the run of
/// the command that joins them to the cluster's.
@NullMarked
package kemudi.app.doctor.machine;

import org.jspecify.annotations.NullMarked;
