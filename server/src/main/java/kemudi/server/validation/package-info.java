/// Collects everything that is wrong with an object, field by field and in upstream's words, and
/// holds the checks that all kinds share.
@NullMarked
package kemudi.server.validation;

import org.jspecify.annotations.NullMarked;
