/// The immutable JSON tree that every object is made of, and its JSON and YAML forms.
///
/// A tree never changes, so it is shared between threads and caches without a copy, and an edit
/// shares every part that it leaves alone. Keys are sorted, so equal trees encode to equal bytes.
/// What a tree means is for `kemudi.model.schema` to say.
@NullMarked
package kemudi.model.json;

import org.jspecify.annotations.NullMarked;
