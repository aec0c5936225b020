/// The kinds of API priority and fairness. They are checked and stored, and requests are not queued
/// by them.
@NullMarked
package kemudi.server.kinds.flowcontrol;

import org.jspecify.annotations.NullMarked;
