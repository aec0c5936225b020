package kemudi.node.registry.store;

import kemudi.model.json.JsonObject;

/// What a garbage collection did.
///
/// @param sparedBytes unused, but kept for now because a push may be about to use it
public record Collected(int manifests, int blobs, long freedBytes, long sparedBytes) {
  public JsonObject json() {
    return JsonObject.EMPTY
        .with("manifests", manifests)
        .with("blobs", blobs)
        .with("freedBytes", freedBytes)
        .with("sparedBytes", sparedBytes);
  }
}
