/// Shows who holds each address of the Service range.
@NullMarked
package kemudi.server.controllers.addresses;

import org.jspecify.annotations.NullMarked;
