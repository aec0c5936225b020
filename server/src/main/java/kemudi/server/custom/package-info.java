/// Serves custom resources: turns each version of a CustomResourceDefinition into the rules of a
/// kind, keeps the definition's status, and removes its objects before it goes.
@NullMarked
package kemudi.server.custom;

import org.jspecify.annotations.NullMarked;
