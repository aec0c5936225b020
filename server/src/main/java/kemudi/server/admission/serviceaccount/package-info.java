/// Gives each new pod its service account, with the account's token and pull secrets.
@NullMarked
package kemudi.server.admission.serviceaccount;

import org.jspecify.annotations.NullMarked;
