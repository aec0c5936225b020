/// What all API objects have in common: a type, a key, metadata and owners.
@NullMarked
package kemudi.model.object;

import org.jspecify.annotations.NullMarked;
