package kemudi.node.pods.probes;

import kemudi.model.api.core.Container;

/// A running container, as a probe or hook reaches it.
public record Target(String containerId, Container spec, String podAddress) {}
