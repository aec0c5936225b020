/// A node's network: links for pods, routes to peers, Services, ports, policy and DNS.
///
/// What carries traffic lives in the kernel and outlives the daemon. This package wires the parts
/// below it; each of those decides in pure functions and acts in a thin shell.
@NullMarked
package kemudi.node.network;

import org.jspecify.annotations.NullMarked;
