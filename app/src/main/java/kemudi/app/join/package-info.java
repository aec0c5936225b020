/// A worker's side of `kemudi.model.join`: finding the server, becoming a node, and staying one as
/// addresses change and certificates age.
@NullMarked
package kemudi.app.join;

import org.jspecify.annotations.NullMarked;
