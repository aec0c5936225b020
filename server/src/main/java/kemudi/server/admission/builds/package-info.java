/// Keeps the powers that a node gives to the pod of a build out of the hands of users.
@NullMarked
package kemudi.server.admission.builds;

import org.jspecify.annotations.NullMarked;
