/// The CustomResourceDefinition kind: what a definition may say. Serving it is left to
/// `kemudi.server.custom`.
@NullMarked
package kemudi.server.kinds.apiextensions;

import org.jspecify.annotations.NullMarked;
