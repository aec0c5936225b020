/// The built-in kinds: a small class of rules for each, in a package for each area.
@NullMarked
package kemudi.server.kinds;

import org.jspecify.annotations.NullMarked;
