/// Services, with the allocation of their addresses and node ports, and their endpoints.
@NullMarked
package kemudi.server.kinds.service;

import org.jspecify.annotations.NullMarked;
