/// The HorizontalPodAutoscaler kind, which is stored as `autoscaling/v2` and also served as `v1`.
@NullMarked
package kemudi.server.kinds.autoscaling;

import org.jspecify.annotations.NullMarked;
