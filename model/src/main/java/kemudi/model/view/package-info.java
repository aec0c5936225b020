/// What the generated views in `kemudi.model.api` are made of.
///
/// A view is a record over a [kemudi.model.json.JsonObject] and copies nothing. Each has `EMPTY` to
/// build from, and for a field `x`:
///
/// | the field is | methods |
/// |---|---|
/// | anything | `x()`, `withX(value)` |
/// | a scalar whose zero means unset | `x()` gives `""`, 0 or false if it is absent |
/// | a scalar that may be unset, or a time | `x()` may be null; `xOr(fallback)` |
/// | an object | `editX(change)`; if it may be unset, `x()` may be null, and `xOrEmpty()` |
/// | a list | `x()` is never null; `addToX(item)`; of objects, `editEachOfX(change)` |
/// | a map | `x()` is never null; `putInX(name, value)`, `removeFromX(name)` |
///
/// A getter named after a Java keyword ends in `Value`, as `continueValue()` does.
@NullMarked
package kemudi.model.view;

import org.jspecify.annotations.NullMarked;
