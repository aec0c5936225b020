/// The other nodes: the path to each one's pods, found by probing, and whether it is still there.
///
/// A node answers probes on the first and the last address of its share, which no pod gets. The
/// first is always routed through the tunnel and the last always directly, so both paths can be
/// tried at any time, with pod addresses, whichever of them the pods' traffic takes.
@NullMarked
package kemudi.node.network.peers;

import org.jspecify.annotations.NullMarked;
