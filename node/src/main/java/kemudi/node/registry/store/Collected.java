package kemudi.node.registry.store;

/// What a garbage collection did.
///
/// @param sparedBytes unused, but kept for now because a push may be about to use it
public record Collected(int manifests, int blobs, long freedBytes, long sparedBytes) {}
