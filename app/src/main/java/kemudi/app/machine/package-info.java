/// What this machine is to its cluster: what was chosen for it, where that is remembered, and the
/// checks that come before anything is changed.
@NullMarked
package kemudi.app.machine;

import org.jspecify.annotations.NullMarked;
