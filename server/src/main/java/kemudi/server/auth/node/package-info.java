/// What a node may do: read what routing, DNS and policies need, and otherwise touch only itself
/// and what belongs to its own pods. The authorizer decides by a request's URL, and the admission
/// step by its content.
@NullMarked
package kemudi.server.auth.node;

import org.jspecify.annotations.NullMarked;
