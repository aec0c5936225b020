/// Says where each Service leads: EndpointSlices and Endpoints from the pods that it selects, and
/// for a Service without a selector, EndpointSlices from the Endpoints that someone wrote for it.
@NullMarked
package kemudi.server.controllers.endpoints;

import org.jspecify.annotations.NullMarked;
