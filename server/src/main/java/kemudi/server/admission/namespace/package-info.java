/// Keeps objects inside namespaces that exist.
@NullMarked
package kemudi.server.admission.namespace;

import org.jspecify.annotations.NullMarked;
