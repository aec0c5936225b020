/// A Kubernetes cluster inside a test's JVM: the real API server, controllers and scheduler, and
/// simulated nodes. Begin with [KemudiTest].
///
/// The public types of this package are the whole public API of `kemudi-junit`. Everything else in
/// its jar may change in any release.
@NullMarked
package kemudi.junit;

import org.jspecify.annotations.NullMarked;
