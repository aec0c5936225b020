/// Decides where a pod goes. Filters rule nodes out, scores rank the rest, and if none is left,
/// preemption looks for less important pods to remove. A new filter or score is a class and a line
/// in [kemudi.server.scheduler.decide.Placement].
@NullMarked
package kemudi.server.scheduler.decide;

import org.jspecify.annotations.NullMarked;
