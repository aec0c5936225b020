/// Lets several servers act as one: which of them are alive, which one runs the controllers and the
/// scheduler, and which are members of etcd.
///
/// Nothing here compares two machines' clocks, and nothing is safe only by timing: each write of a
/// leader is a commit guarded by the Lease that made it one.
@NullMarked
package kemudi.server.leadership;

import org.jspecify.annotations.NullMarked;
