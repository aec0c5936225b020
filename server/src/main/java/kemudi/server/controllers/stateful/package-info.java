/// Gives each ordinal of a StatefulSet one pod and its claims. No pod is made while another has its
/// name, and no claim is deleted unless the set's retention policy asks for it.
@NullMarked
package kemudi.server.controllers.stateful;

import org.jspecify.annotations.NullMarked;
