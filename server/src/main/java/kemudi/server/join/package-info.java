/// Lets machines become nodes, and keeps them so. It owns join tokens and the certificates of
/// workers.
///
/// A node's client certificate names the uid of its Node, and is good only while that very object
/// exists. So deleting a Node removes the machine, and whoever joins under its name later shares
/// nothing with it.
@NullMarked
package kemudi.server.join;

import org.jspecify.annotations.NullMarked;
