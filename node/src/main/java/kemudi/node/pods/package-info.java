/// Runs the pods that are bound to this node. Each has one worker, which observes it, asks
/// `kemudi.node.pods.plan` what to do, and does it. Whatever takes long (a pull, a hook, a graceful
/// stop, a status write) runs beside the worker and wakes it when done.
///
/// The runtime and the API hold all state that matters, so a new daemon adopts running pods as they
/// are. Nothing is removed before the first full list of pods has come.
@NullMarked
package kemudi.node.pods;

import org.jspecify.annotations.NullMarked;
