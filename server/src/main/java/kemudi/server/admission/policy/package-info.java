/// Enforces ValidatingAdmissionPolicies through their bindings, and checks their types.
@NullMarked
package kemudi.server.admission.policy;

import org.jspecify.annotations.NullMarked;
