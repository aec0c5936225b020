/// ImageStream, which is stored, and the kinds that are other views of one: its tags, its images
/// and imports into it.
@NullMarked
package kemudi.server.kinds.images;

import org.jspecify.annotations.NullMarked;
