/// Runs builds. The container of a build's pod is given the machine's `/usr`, read-only, and runs
/// `build.sh`, which drives git and buildah. The runtime thus gives a build its network, limits,
/// log and end as it does any container, and a build outlives the daemon.
@NullMarked
package kemudi.node.builds;

import org.jspecify.annotations.NullMarked;
