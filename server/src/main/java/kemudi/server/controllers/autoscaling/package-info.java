/// Sizes whatever has a `scale` subresource by its HorizontalPodAutoscaler. `Measurements` reads
/// the metrics, `Demand` turns each into a number of replicas, `Pacing` holds that back, and
/// `ScalePlanner` puts it all in a status. What was recommended lately is kept in memory alone, so
/// after a restart nothing shrinks until a whole window has passed.
@NullMarked
package kemudi.server.controllers.autoscaling;

import org.jspecify.annotations.NullMarked;
