/// Serves API groups that other servers implement, such as `metrics.k8s.io`. Requests are
/// authenticated and authorized here, then passed on. Discovery is answered from what the last
/// check of each server found, so one that is down delays nobody.
@NullMarked
package kemudi.server.aggregation;

import org.jspecify.annotations.NullMarked;
