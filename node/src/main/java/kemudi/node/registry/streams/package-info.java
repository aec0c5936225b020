/// The registry's side of image streams: it lists and sets their tags, and describes images, ours
/// and those of outside registries, for a namespace that may pull them.
@NullMarked
package kemudi.node.registry.streams;

import org.jspecify.annotations.NullMarked;
