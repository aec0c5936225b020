/// What `kemudi keys` needs of a key that can be replaced while the cluster runs. Each such key
/// lives beside what it signs or seals.
@NullMarked
package kemudi.server.keys;

import org.jspecify.annotations.NullMarked;
