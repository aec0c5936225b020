/// Signs users in by the ID tokens of the OpenID Connect provider that the settings name. Nothing
/// is fetched from it before the first such token is shown.
@NullMarked
package kemudi.server.auth.oidc;

import org.jspecify.annotations.NullMarked;
