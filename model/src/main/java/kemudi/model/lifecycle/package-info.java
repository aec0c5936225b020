/// How the long-lived parts of kemudi start, stop, tell the time and report what went wrong.
@NullMarked
package kemudi.model.lifecycle;

import org.jspecify.annotations.NullMarked;
