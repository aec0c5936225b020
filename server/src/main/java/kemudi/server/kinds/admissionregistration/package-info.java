/// The rules of webhook configurations, admission policies and their bindings.
@NullMarked
package kemudi.server.kinds.admissionregistration;

import org.jspecify.annotations.NullMarked;
