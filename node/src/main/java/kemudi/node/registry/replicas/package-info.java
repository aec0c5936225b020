/// Keeps the same images on several servers.
///
/// What each repository holds is written in the cluster's store, so all servers agree on it at
/// once. Content is on their disks: a manifest is written there only after two servers hold all
/// that it leads to, and any other server fetches that from them, when it hears of it or is asked
/// for it. Unfinished uploads stay on the server that received them.
@NullMarked
package kemudi.node.registry.replicas;

import org.jspecify.annotations.NullMarked;
