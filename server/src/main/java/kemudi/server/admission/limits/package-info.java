/// Applies a namespace's LimitRanges: their defaults, and their bounds on containers, pods and
/// claims.
@NullMarked
package kemudi.server.admission.limits;

import org.jspecify.annotations.NullMarked;
