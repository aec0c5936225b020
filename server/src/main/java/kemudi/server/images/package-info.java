/// What an image stream's status says and how a tag gets its image, for the kinds and the
/// controllers that both change streams. The registry decides what a tag of its own is; the status
/// follows it, and adds the history and the tags whose images are outside.
@NullMarked
package kemudi.server.images;

import org.jspecify.annotations.NullMarked;
