/// The reviews that tell what someone may do. They ask the authorizer that guards the API itself.
@NullMarked
package kemudi.server.kinds.authorization;

import org.jspecify.annotations.NullMarked;
