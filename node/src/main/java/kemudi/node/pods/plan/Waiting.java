package kemudi.node.pods.plan;

/// Why a container is not running, as `kubectl get pods` shows it.
public record Waiting(String reason, String message) {}
