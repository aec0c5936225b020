/// Translates a pod's spec into what the runtime takes. Nothing here touches the machine, and a
/// setting that cannot be honoured is refused or warned of, never dropped.
@NullMarked
package kemudi.node.pods.config;

import org.jspecify.annotations.NullMarked;
