/// HTTP for code that blocks. Event loops only move bytes; each request is handled, and each reply
/// read, on a virtual thread, with back-pressure in both directions.
@NullMarked
package kemudi.model.http;

import org.jspecify.annotations.NullMarked;
