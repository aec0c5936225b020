/// Follows a request from its caller to a pod's socket. Each hop is one check that compares what is
/// wanted with what is seen, and a real connection has the last word: a suspicion that it disproves
/// is dropped, and a failure that no hop explains is reported as such.
@NullMarked
package kemudi.app.doctor.traffic;

import org.jspecify.annotations.NullMarked;
