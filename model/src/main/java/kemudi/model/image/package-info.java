/// What the API and the registry both know of image streams: how a reference to one becomes an
/// image that a pod can pull, and what the API may ask of the registry.
@NullMarked
package kemudi.model.image;

import org.jspecify.annotations.NullMarked;
