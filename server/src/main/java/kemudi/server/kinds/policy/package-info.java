/// The kinds with which an administrator bounds pods: their priority, their runtime, what they may
/// use and how many may be disrupted. Admission and the controllers act on them.
@NullMarked
package kemudi.server.kinds.policy;

import org.jspecify.annotations.NullMarked;
