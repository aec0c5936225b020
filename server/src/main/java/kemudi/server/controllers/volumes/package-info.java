/// Binds claims to volumes, keeps both from being deleted while in use, and releases a volume when
/// its claim goes. Making and deleting the storage itself belongs to provisioners.
@NullMarked
package kemudi.server.controllers.volumes;

import org.jspecify.annotations.NullMarked;
