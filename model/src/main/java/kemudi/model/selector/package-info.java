/// Label and field selectors: their text form, their object forms, and matching.
@NullMarked
package kemudi.model.selector;

import org.jspecify.annotations.NullMarked;
