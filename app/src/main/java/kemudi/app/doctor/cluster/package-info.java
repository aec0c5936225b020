/// The checks of what the whole API rests on: the store, and the services that extend it.
@NullMarked
package kemudi.app.doctor.cluster;

import org.jspecify.annotations.NullMarked;
