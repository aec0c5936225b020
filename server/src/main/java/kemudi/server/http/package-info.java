/// The API over HTTPS: URLs, encodings, discovery and Tables. What a request means is decided in
/// `kemudi.server.api`.
@NullMarked
package kemudi.server.http;

import org.jspecify.annotations.NullMarked;
