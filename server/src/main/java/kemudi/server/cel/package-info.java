/// The Common Expression Language as Kubernetes has it: its libraries, its view of JSON through an
/// OpenAPI schema, and its limits on cost.
///
/// An [kemudi.server.cel.Environment] declares variables and compiles text to an
/// [kemudi.server.cel.Expression], which is evaluated against a [kemudi.server.cel.Budget]. The
/// language itself is loaded by the first compilation, so a server without rules never pays for it.
@NullMarked
package kemudi.server.cel;

import org.jspecify.annotations.NullMarked;
