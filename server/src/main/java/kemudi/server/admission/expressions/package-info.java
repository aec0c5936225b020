/// What the CEL of webhooks and policies may name, and the values that a request gives to it.
/// Nothing here is loaded until an expression is written or needed.
@NullMarked
package kemudi.server.admission.expressions;

import org.jspecify.annotations.NullMarked;
