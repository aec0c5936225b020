/// The daemon's log: one event a line, in files of bounded size.
@NullMarked
package kemudi.app.log;

import org.jspecify.annotations.NullMarked;
