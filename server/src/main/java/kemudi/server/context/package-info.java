/// What every part of a server is given. The parts meet only here and in `kemudi.server`, which
/// wires them.
@NullMarked
package kemudi.server.context;

import org.jspecify.annotations.NullMarked;
