/// Finds where the API server itself can reach a Service, for aggregated APIs and webhooks.
@NullMarked
package kemudi.server.services;

import org.jspecify.annotations.NullMarked;
