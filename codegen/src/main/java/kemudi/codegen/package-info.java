/// Turns the published Kubernetes schemas into the model's schema resources and typed views. Runs
/// at build time only; nothing here ships.
@NullMarked
package kemudi.codegen;

import org.jspecify.annotations.NullMarked;
