/// Takes a folder, a git URL or an image to a URL that answers. It is a client of the API like any
/// other, and all that it makes are ordinary objects.
@NullMarked
package kemudi.app.deploy;

import org.jspecify.annotations.NullMarked;
