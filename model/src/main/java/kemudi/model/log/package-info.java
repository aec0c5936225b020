/// The form of kemudi's log: one line an event, on standard error.
@NullMarked
package kemudi.model.log;

import org.jspecify.annotations.NullMarked;
