/// Sends requests to the mutating and validating webhooks that ask for them.
@NullMarked
package kemudi.server.admission.webhooks;

import org.jspecify.annotations.NullMarked;
