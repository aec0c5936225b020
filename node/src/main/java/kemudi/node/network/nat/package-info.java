/// Translation of the address that a client calls to the one that serves it, for Services and
/// `hostPort` alike: what one translation is, its rules, and the UDP flows that outlive it.
@NullMarked
package kemudi.node.network.nat;

import org.jspecify.annotations.NullMarked;
