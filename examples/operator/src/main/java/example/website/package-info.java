/// An operator that serves each [Website] with a Deployment and a Service.
@NullMarked
package example.website;

import org.jspecify.annotations.NullMarked;
