/// Build and BuildConfig, and the subresources that start a build and show its log. Running one is
/// left to `kemudi.server.controllers.builds`.
@NullMarked
package kemudi.server.kinds.build;

import org.jspecify.annotations.NullMarked;
