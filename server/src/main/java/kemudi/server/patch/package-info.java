/// The three plain patches: JSON patch, JSON merge patch and strategic merge patch.
///
/// Each is a pure function from a tree and a patch to a tree that shares every untouched part with
/// the original. A patch that cannot be applied is an `ApiException`. The result is not yet checked
/// against any schema: that, and who owns which field, belong to the caller.
@NullMarked
package kemudi.server.patch;

import org.jspecify.annotations.NullMarked;
