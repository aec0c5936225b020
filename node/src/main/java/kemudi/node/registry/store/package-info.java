/// Keeps images. What a write acknowledges is on disk, and has the digest under which it is kept.
/// Content is stored once, but seen only through the repositories that it was pushed to. Who may
/// use a repository is decided elsewhere.
@NullMarked
package kemudi.node.registry.store;

import org.jspecify.annotations.NullMarked;
