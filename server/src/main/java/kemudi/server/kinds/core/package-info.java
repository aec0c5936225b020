/// The small kinds that everything else stands on: namespaces, configuration, Events and Leases.
@NullMarked
package kemudi.server.kinds.core;

import org.jspecify.annotations.NullMarked;
