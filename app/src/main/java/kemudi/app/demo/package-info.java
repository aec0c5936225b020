/// The sample app of `up --demo`. It takes the path of any user's app: a push to the registry, a
/// Deployment and a Service.
@NullMarked
package kemudi.app.demo;

import org.jspecify.annotations.NullMarked;
