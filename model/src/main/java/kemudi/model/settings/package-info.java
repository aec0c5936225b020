/// Cluster settings: few, validated, stored in the cluster and applied without a restart.
@NullMarked
package kemudi.model.settings;

import org.jspecify.annotations.NullMarked;
