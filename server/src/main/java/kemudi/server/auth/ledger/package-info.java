/// What the cluster has issued and revoked. It is kept as objects, so that it holds on every server
/// and through a backup, and no caller of the API can change it.
@NullMarked
package kemudi.server.auth.ledger;

import org.jspecify.annotations.NullMarked;
