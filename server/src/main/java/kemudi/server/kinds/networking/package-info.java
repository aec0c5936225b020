/// The kinds of `networking.k8s.io`.
@NullMarked
package kemudi.server.kinds.networking;

import org.jspecify.annotations.NullMarked;
