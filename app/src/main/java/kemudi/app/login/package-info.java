/// The files through which stock clients reach the cluster. Those in someone's home are theirs: we
/// add and take out our own entries, and keep all else.
@NullMarked
package kemudi.app.login;

import org.jspecify.annotations.NullMarked;
