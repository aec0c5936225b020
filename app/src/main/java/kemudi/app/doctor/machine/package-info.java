/// The checks of the machine that doctor runs on. They need root, and no cluster.
@NullMarked
package kemudi.app.doctor.machine;

import org.jspecify.annotations.NullMarked;
