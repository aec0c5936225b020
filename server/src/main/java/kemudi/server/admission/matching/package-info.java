/// Decides which requests a webhook or a policy is about, and shows it a request at the version
/// that it asked for.
@NullMarked
package kemudi.server.admission.matching;

import org.jspecify.annotations.NullMarked;
