/// The one write path, and the reads beside it, for every kind: authorize, decode, patch, default,
/// mutate, validate, admit, commit. It knows nothing of HTTP, so a caller in this process takes the
/// same path with no bytes and no copy.
@NullMarked
package kemudi.server.api;

import org.jspecify.annotations.NullMarked;
