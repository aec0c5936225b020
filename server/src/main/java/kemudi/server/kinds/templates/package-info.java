/// Templates, and their processing for `oc process` and `oc new-app`.
@NullMarked
package kemudi.server.kinds.templates;

import org.jspecify.annotations.NullMarked;
