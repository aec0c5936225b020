/// What a structural OpenAPI schema does to JSON: it prunes, defaults and validates it, and tells
/// server-side apply how it merges. Whether a schema is structural is for its definition to check.
@NullMarked
package kemudi.server.structural;

import org.jspecify.annotations.NullMarked;
