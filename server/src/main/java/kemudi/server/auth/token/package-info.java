/// Service account tokens: signed JWTs that are good only while their account, and the pod, node or
/// Secret that they are bound to, still exist. No token is stored, but for those in Secrets.
@NullMarked
package kemudi.server.auth.token;

import org.jspecify.annotations.NullMarked;
