package kemudi.node.runtime;

import java.util.List;
import kemudi.model.object.ObjectKey;

/// The namespaces that a pod's containers share.
///
/// @param attempt counts the pod's sandboxes from zero
public record Sandbox(
    String id, ObjectKey pod, int attempt, boolean ready, List<String> addresses) {}
