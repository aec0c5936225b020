/// The APIService kind. `kemudi.server.aggregation` acts on it.
@NullMarked
package kemudi.server.kinds.apiregistration;

import org.jspecify.annotations.NullMarked;
