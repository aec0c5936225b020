/// Role-based access control: what roles allow, who may hand them on, and the roles that every
/// cluster has. A grant or a revocation counts from the moment that its write is acknowledged.
@NullMarked
package kemudi.server.auth.rbac;

import org.jspecify.annotations.NullMarked;
