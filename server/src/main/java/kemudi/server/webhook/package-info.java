/// Checks and calls a `WebhookClientConfig`, for admission and for conversion. The two API groups
/// each have a view of it, so it is taken as a tree.
@NullMarked
package kemudi.server.webhook;

import org.jspecify.annotations.NullMarked;
