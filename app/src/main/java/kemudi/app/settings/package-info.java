/// Reads, checks and writes the cluster's settings, the same way for `kemudi config` and for the
/// dashboard. What each setting means belongs to `kemudi.model.settings`.
@NullMarked
package kemudi.app.settings;

import org.jspecify.annotations.NullMarked;
