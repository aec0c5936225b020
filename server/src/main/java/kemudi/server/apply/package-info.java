/// Who owns which field: `metadata.managedFields` on every write, and server-side apply.
///
/// Everything here is a pure function of trees and a schema. Sets of fields stay in the `FieldsV1`
/// form in which they are stored, so a write pays only for the part of an object that it changed.
/// Normalizing, defaulting and validating the result belong to the caller.
@NullMarked
package kemudi.server.apply;

import org.jspecify.annotations.NullMarked;
