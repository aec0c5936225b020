/// The steps for claims, volumes and Ingresses: default classes, what a class allows, and the
/// finalizers that protect storage in use.
@NullMarked
package kemudi.server.admission.classes;

import org.jspecify.annotations.NullMarked;
