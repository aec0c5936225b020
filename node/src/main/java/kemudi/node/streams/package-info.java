/// Connects the node's callers to containers: `exec`, `attach` and `port-forward`.
///
/// The runtime's streaming server does the work, and listens on loopback alone. It speaks SPDY and
/// the WebSocket protocols up to v4, so those clients are joined to it byte for byte. The two that
/// kubectl prefers, WebSocket v5 and SPDY inside a WebSocket, are translated here. Callers have
/// been authorized before they come to this package.
@NullMarked
package kemudi.node.streams;

import org.jspecify.annotations.NullMarked;
