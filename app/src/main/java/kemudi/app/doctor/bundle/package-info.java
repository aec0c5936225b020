/// The file for a bug report, and what is kept out of it.
@NullMarked
package kemudi.app.doctor.bundle;

import org.jspecify.annotations.NullMarked;
