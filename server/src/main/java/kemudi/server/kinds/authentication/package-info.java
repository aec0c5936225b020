/// Service accounts and their tokens, and the reviews that tell who someone is.
@NullMarked
package kemudi.server.kinds.authentication;

import org.jspecify.annotations.NullMarked;
