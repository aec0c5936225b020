/// Removes what would otherwise pile up: old Events, and finished pods past a limit.
@NullMarked
package kemudi.server.controllers.expiry;

import org.jspecify.annotations.NullMarked;
