/// The one long-lived process of a machine: its wiring, and how commands start it, ask it things
/// and stop it. Pods, rules and routes do not depend on it staying up.
@NullMarked
package kemudi.app.daemon;

import org.jspecify.annotations.NullMarked;
