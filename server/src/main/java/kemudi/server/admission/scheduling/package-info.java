/// The steps that settle where a pod may run and how it ranks: priority, tolerations, runtime
/// classes, and the taint of a new node.
@NullMarked
package kemudi.server.admission.scheduling;

import org.jspecify.annotations.NullMarked;
