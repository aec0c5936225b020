/// The machine underneath: running its programs and writing its files safely.
@NullMarked
package kemudi.model.host;

import org.jspecify.annotations.NullMarked;
