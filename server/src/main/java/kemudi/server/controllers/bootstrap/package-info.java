/// The objects that every cluster and every namespace has. They are made at the first start, and
/// put back if someone deletes them.
@NullMarked
package kemudi.server.controllers.bootstrap;

import org.jspecify.annotations.NullMarked;
