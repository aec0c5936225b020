/// What a tree means: the types, merge markers and protobuf numbers of every built-in kind, in a
/// form that a custom resource's schema can take too. It also brings a tree into the one form that
/// upstream would store, and reads protobuf into that form.
@NullMarked
package kemudi.model.schema;

import org.jspecify.annotations.NullMarked;
