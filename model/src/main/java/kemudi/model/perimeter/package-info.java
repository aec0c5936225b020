/// Decides who may connect to the daemon's own ports at all. What they may then do is for
/// authentication and authorization to say.
@NullMarked
package kemudi.model.perimeter;

import org.jspecify.annotations.NullMarked;
