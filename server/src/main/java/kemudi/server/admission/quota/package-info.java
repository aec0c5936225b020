/// Enforces ResourceQuotas and reports their use.
///
/// Use is always counted from the objects themselves, so nothing can be charged twice or left
/// charged. A quota's status only reports it.
@NullMarked
package kemudi.server.admission.quota;

import org.jspecify.annotations.NullMarked;
