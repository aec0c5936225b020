/// What a kind tells the one write path about itself. The path is in `kemudi.server.api`, and the
/// built-in kinds are in `kemudi.server.kinds`.
@NullMarked
package kemudi.server.rules;

import org.jspecify.annotations.NullMarked;
