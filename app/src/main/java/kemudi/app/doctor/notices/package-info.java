/// Puts what doctor can tell without a probe where people already look: in the Events that `kubectl
/// describe` shows. It sees no more than a viewer of the object's namespace does, so an Event gives
/// nothing away.
@NullMarked
package kemudi.app.doctor.notices;

import org.jspecify.annotations.NullMarked;
