/// The caller's way into the cluster: their kubeconfig, read as kubectl reads it, and the server
/// that it names. Findings here quote names and paths, and never a key or a token.
@NullMarked
package kemudi.app.doctor.login;

import org.jspecify.annotations.NullMarked;
