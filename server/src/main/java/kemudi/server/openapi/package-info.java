/// The OpenAPI documents: version 3 for each group version, and version 2 for the whole API as JSON
/// and as protobuf.
///
/// They are derived from the served kinds on first request, follow changes to those kinds, and are
/// held softly. Who may read them is decided before a request gets here.
@NullMarked
package kemudi.server.openapi;

import org.jspecify.annotations.NullMarked;
