/// The commands. Results go to standard output; progress, warnings and errors go to standard error,
/// and an error is its cause and the next step, never a stack trace.
@NullMarked
package kemudi.app.cli;

import org.jspecify.annotations.NullMarked;
