/// The questions that `kemudi doctor` asks of node agents, and their answers. A probe only looks:
/// it changes nothing and returns no secret. The agents' side is `kemudi.node.probe`.
@NullMarked
package kemudi.model.probe;

import org.jspecify.annotations.NullMarked;
