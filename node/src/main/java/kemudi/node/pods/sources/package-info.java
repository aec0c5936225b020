/// What a pod reads from the API for its files and variables: ConfigMaps, Secrets, tokens and its
/// own fields.
@NullMarked
package kemudi.node.pods.sources;

import org.jspecify.annotations.NullMarked;
