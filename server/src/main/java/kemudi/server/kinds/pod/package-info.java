/// Pods with their subresources, Bindings and PodTemplates. What a pod shares with the templates of
/// workloads is in `spec` and `volume`.
@NullMarked
package kemudi.server.kinds.pod;

import org.jspecify.annotations.NullMarked;
