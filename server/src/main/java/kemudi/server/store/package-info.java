/// Keeps objects and their revisions. A write is on disk before any reader or watcher hears of it,
/// because a client must never see a revision that a crash could take back. Kinds and validation
/// belong to the API.
@NullMarked
package kemudi.server.store;

import org.jspecify.annotations.NullMarked;
