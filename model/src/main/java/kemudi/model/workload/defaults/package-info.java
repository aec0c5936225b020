/// What a pod's spec gets where it says nothing. The API applies it to what it stores, and a node
/// to its static pods, which must run without the API.
@NullMarked
package kemudi.model.workload.defaults;

import org.jspecify.annotations.NullMarked;
