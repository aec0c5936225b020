/// The kinds of persistent storage: volumes, the claims on them, their classes, and what CSI
/// drivers publish. Binding and provisioning belong to the controllers.
@NullMarked
package kemudi.server.kinds.storage;

import org.jspecify.annotations.NullMarked;
