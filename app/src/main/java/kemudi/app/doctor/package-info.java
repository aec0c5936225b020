/// `kemudi doctor`: picks the walk for a target. A walk is a list of small checks, each of which
/// compares what is wanted at one hop with what is seen there. It runs with the caller's
/// credentials, in a command or for the dashboard, so it can show and probe only what they could,
/// and it writes nothing.
@NullMarked
package kemudi.app.doctor;

import org.jspecify.annotations.NullMarked;
