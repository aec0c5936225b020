/// What controllers of other objects have in common: finding what a selector selects and the
/// reverse without a scan, adopting and releasing, and writing in batches.
@NullMarked
package kemudi.server.controllers.ownership;

import org.jspecify.annotations.NullMarked;
