/// Saves a cluster to one file, and brings it back. A file under its final name is whole, a restore
/// changes nothing until it has read all of its file, and a server that has had a store never
/// starts with an empty one. What volumes hold is left to their owners.
@NullMarked
package kemudi.app.backup;

import org.jspecify.annotations.NullMarked;
