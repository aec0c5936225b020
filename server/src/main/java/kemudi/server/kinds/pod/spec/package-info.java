/// The defaults, checks and warnings of a pod spec, wherever it stands: in a Pod or in a template.
@NullMarked
package kemudi.server.kinds.pod.spec;

import org.jspecify.annotations.NullMarked;
