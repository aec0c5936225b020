/// Who is calling the registry and what they may do. The cluster answers both questions: logins are
/// its tokens, and its RBAC rules decide.
@NullMarked
package kemudi.node.registry.access;

import org.jspecify.annotations.NullMarked;
