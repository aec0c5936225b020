/// Deletion that spreads: from an owner to its dependents, and from a namespace to its content.
///
/// A mirror of every object's metadata says where to look. It may lag, so nothing is deleted on its
/// word alone: the API is asked first.
@NullMarked
package kemudi.server.controllers.garbage;

import org.jspecify.annotations.NullMarked;
