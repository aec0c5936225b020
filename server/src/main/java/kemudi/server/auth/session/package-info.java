/// Browsers' sessions, and the single-use codes that begin them. Both are records in the store, so
/// they hold on every server and outlast a restart, and a record lets in nobody who reads it. How a
/// browser shows its key is left to the dashboard.
@NullMarked
package kemudi.server.auth.session;

import org.jspecify.annotations.NullMarked;
