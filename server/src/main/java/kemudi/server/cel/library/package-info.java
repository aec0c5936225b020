/// The functions that Kubernetes adds to CEL, and the means to declare more.
@NullMarked
package kemudi.server.cel.library;

import org.jspecify.annotations.NullMarked;
