/// How much the daemon's log shows.
@NullMarked
package kemudi.app.log;

import org.jspecify.annotations.NullMarked;
