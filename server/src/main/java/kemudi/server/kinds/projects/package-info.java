/// What `oc` needs to log in and to work in projects: Project, which is a view of a Namespace,
/// ProjectRequest, and the User `~`.
@NullMarked
package kemudi.server.kinds.projects;

import org.jspecify.annotations.NullMarked;
