/// Gives each pod a node. `decide` holds the deciding, which is pure; this package keeps track of
/// what is where and what waits, and writes the decisions down.
///
/// A pod counts against its node from the moment that it is decided, so the next decision need not
/// wait for the store. A pod that fits nowhere is tried again when something changes, never by
/// timer.
@NullMarked
package kemudi.server.scheduler;

import org.jspecify.annotations.NullMarked;
