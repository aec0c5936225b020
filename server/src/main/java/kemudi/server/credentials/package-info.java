/// Lists and revokes what the cluster has issued, of whatever kind, and issues users' certificates.
@NullMarked
package kemudi.server.credentials;

import org.jspecify.annotations.NullMarked;
