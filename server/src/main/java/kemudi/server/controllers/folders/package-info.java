/// The built-in storage: its classes, and a provisioner whose volumes are folders on nodes. A
/// folder is made once, before its volume exists, so nothing can make a lost one again empty.
@NullMarked
package kemudi.server.controllers.folders;

import org.jspecify.annotations.NullMarked;
