/// Decides, and does nothing: what is wanted, what was observed and the time go in, and steps with
/// their reasons, or the pod's status, come out. All that a decision needs to remember is noted on
/// the containers themselves, so a new daemon decides as the old one would have.
@NullMarked
package kemudi.node.pods.plan;

import org.jspecify.annotations.NullMarked;
