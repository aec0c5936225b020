/// Gives each volume of a pod a place on the machine, keeps projected files current, and takes it
/// all away again. A container can write into its volumes, so no path inside one is ever trusted.
@NullMarked
package kemudi.node.pods.volumes;

import org.jspecify.annotations.NullMarked;
