/// Certificate signing requests: the kind, and who may approve or sign one.
@NullMarked
package kemudi.server.kinds.certificates;

import org.jspecify.annotations.NullMarked;
