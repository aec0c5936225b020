package kemudi.node.registry.oci;

import kemudi.model.json.JsonNumber;
import kemudi.model.json.JsonObject;
import kemudi.node.registry.oci.RegistryError.Code;

/// Points at content, and says what it is and how large.
public record Descriptor(JsonObject json) {
  public Descriptor {
    Digest.parse(json.string("digest"));
    if (!(json.get("size") instanceof JsonNumber) || json.integer("size") < 0) {
      throw Code.MANIFEST_INVALID.because(
          "the descriptor of " + json.string("digest") + " needs a size of 0 or more");
    }
  }

  public static Descriptor of(String mediaType, Digest digest, long size) {
    return new Descriptor(
        JsonObject.of("mediaType", mediaType).with("digest", digest.toString()).with("size", size));
  }

  public static Descriptor of(String mediaType, byte[] content) {
    return of(mediaType, Digest.of(content), content.length);
  }

  public String mediaType() {
    return json.string("mediaType");
  }

  public Digest digest() {
    return Digest.parse(json.string("digest"));
  }

  public long size() {
    return json.integer("size");
  }

  /// Whether the content is to be had elsewhere, so that a registry need not hold it.
  public boolean isForeign() {
    return !json.array("urls").isEmpty()
        || mediaType().contains(".nondistributable.")
        || mediaType().contains(".foreign.");
  }
}
