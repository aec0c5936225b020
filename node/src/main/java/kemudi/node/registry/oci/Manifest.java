package kemudi.node.registry.oci;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonNull;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.JsonWriter;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.oci.RegistryError.Code;

/// An image manifest or an index, in Docker's form or OCI's. It keeps its exact bytes, because they
/// are what its digest is of.
public final class Manifest {
  public static final int MAX_BYTES = 4 << 20;

  private final byte[] bytes;
  private final Digest digest;
  private final String mediaType;
  private final JsonObject json;
  private final List<Descriptor> blobs = new ArrayList<>();
  private final List<Descriptor> children = new ArrayList<>();
  private final Optional<Digest> subject;

  /// Takes the type that came with the bytes, or "". Throws a [RegistryError] for what is not a
  /// manifest.
  public Manifest(byte[] bytes, String declaredType, Digest digest) {
    this.bytes = bytes;
    this.digest = digest;
    try {
      json = JsonReader.readObject(bytes);
    } catch (MalformedException e) {
      throw Code.MANIFEST_INVALID.because("the manifest is not a JSON object: " + e.getMessage());
    }
    if (json.integer("schemaVersion") != 2) {
      throw Code.MANIFEST_INVALID.because(
          "only manifests with schemaVersion 2 are supported: build the image again with a current tool");
    }
    mediaType = typeOf(json, declaredType);
    boolean index = MediaTypes.isIndex(mediaType);
    if (index
        ? json.has("layers") || json.has("config")
        : json.has("manifests") || !json.has("config")) {
      throw Code.MANIFEST_INVALID.because("the manifest's fields are not those of " + mediaType);
    }
    if (!index) {
      blobs.add(new Descriptor(json.object("config")));
    }
    blobs.addAll(descriptors("layers"));
    children.addAll(descriptors("manifests"));
    subject =
        json.object("subject").isEmpty()
            ? Optional.empty()
            : Optional.of(new Descriptor(json.object("subject")).digest());
  }

  public static Manifest ofImage(Descriptor config, List<Descriptor> layers) {
    byte[] bytes =
        JsonWriter.bytes(
            JsonObject.of("mediaType", MediaTypes.MANIFEST)
                .with("schemaVersion", 2)
                .with("config", config.json())
                .with("layers", JsonArray.from(layers, Descriptor::json)));
    return new Manifest(bytes, MediaTypes.MANIFEST, Digest.of(bytes));
  }

  public static Manifest ofIndex(List<Descriptor> manifests) {
    byte[] bytes =
        JsonWriter.bytes(
            JsonObject.of("mediaType", MediaTypes.INDEX)
                .with("schemaVersion", 2)
                .with("manifests", JsonArray.from(manifests, Descriptor::json)));
    return new Manifest(bytes, MediaTypes.INDEX, Digest.of(bytes));
  }

  private static String typeOf(JsonObject json, String declared) {
    String own = json.string("mediaType");
    if (MediaTypes.MANIFESTS.contains(declared)) {
      if (!own.isEmpty() && !own.equals(declared)) {
        throw Code.MANIFEST_INVALID.because(
            "the manifest is " + own + " but was sent as " + declared);
      }
      return declared;
    }
    if (own.isEmpty()) {
      return json.has("manifests") ? MediaTypes.INDEX : MediaTypes.MANIFEST;
    }
    if (!MediaTypes.MANIFESTS.contains(own)) {
      throw Code.MANIFEST_INVALID.because(
          "the media type " + own + " is not one of " + String.join(", ", MediaTypes.MANIFESTS));
    }
    return own;
  }

  private List<Descriptor> descriptors(String field) {
    Json list = json.get(field);
    if (list == null || list instanceof JsonNull) {
      return List.of();
    }
    if (!(list instanceof JsonArray array) || array.objects().size() != array.size()) {
      throw Code.MANIFEST_INVALID.because(
          "the manifest's " + field + " must be a list of descriptors");
    }
    return array.objects().stream().map(Descriptor::new).toList();
  }

  public byte[] bytes() {
    return bytes;
  }

  public Digest digest() {
    return digest;
  }

  public String mediaType() {
    return mediaType;
  }

  /// An image's configuration, then its layers.
  public List<Descriptor> blobs() {
    return Collections.unmodifiableList(blobs);
  }

  /// The manifests that an index lists.
  public List<Descriptor> children() {
    return Collections.unmodifiableList(children);
  }

  /// The manifest that this one is about, as a signature is about an image.
  public Optional<Digest> subject() {
    return subject;
  }

  /// This manifest as a list of referrers shows it.
  public Descriptor descriptor() {
    String own = json.string("artifactType");
    String artifactType = own.isEmpty() ? json.object("config").string("mediaType") : own;
    return new Descriptor(
        Descriptor.of(mediaType, digest, bytes.length)
            .json()
            .with("artifactType", artifactType.isEmpty() ? null : Json.of(artifactType))
            .with("annotations", json.get("annotations")));
  }
}
