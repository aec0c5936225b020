/// Roles and their bindings. Who may write one is decided in `kemudi.server.auth.rbac`.
@NullMarked
package kemudi.server.kinds.rbac;

import org.jspecify.annotations.NullMarked;
