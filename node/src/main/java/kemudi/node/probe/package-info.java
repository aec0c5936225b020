/// Answers the probes of `kemudi doctor` from what the kernel and the runtime show. It observes and
/// leaves the judging to the caller.
@NullMarked
package kemudi.node.probe;

import org.jspecify.annotations.NullMarked;
