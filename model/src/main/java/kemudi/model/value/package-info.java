/// The scalar types of the Kubernetes API, each with the one text form that clients expect back,
/// and the rules for names.
@NullMarked
package kemudi.model.value;

import org.jspecify.annotations.NullMarked;
