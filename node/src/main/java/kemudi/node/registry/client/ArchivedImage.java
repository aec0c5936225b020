package kemudi.node.registry.client;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;

/// An image or index in an archive, with all that must be pushed before it.
///
/// @param names what the archive calls it
/// @param files where in the archive each of its own blobs is
record ArchivedImage(
    List<String> names,
    Manifest manifest,
    Map<Digest, String> files,
    List<ArchivedImage> children) {
  private static final int MAX_NESTING = 4;

  /// The images of an OCI layout or of `docker save`. Docker 25 and later write both; the layout is
  /// preferred because it keeps the digests.
  static List<ArchivedImage> allIn(Archive archive) throws IOException {
    List<ArchivedImage> images = new ArrayList<>();
    if (archive.has("index.json")) {
      for (JsonObject entry :
          JsonReader.readObject(archive.readSmall("index.json")).array("manifests").objects()) {
        Descriptor descriptor = new Descriptor(entry);
        images.add(
            fromLayout(archive, descriptor, 0)
                .orElseThrow(
                    () -> new IOException("it lacks parts of the image " + descriptor.digest())));
      }
    } else if (archive.has("manifest.json")
        && JsonReader.read(archive.readSmall("manifest.json")) instanceof JsonArray list) {
      for (JsonObject entry : list.objects()) {
        images.add(fromDockerSave(archive, entry));
      }
    }
    if (images.isEmpty()) {
      throw new IOException("it has no index.json or manifest.json that lists an image");
    }
    return images;
  }

  /// Nothing if parts are missing. Docker saves an index of all platforms with the images of one,
  /// so an index is cut down to what is there.
  private static Optional<ArchivedImage> fromLayout(
      Archive archive, Descriptor descriptor, int depth) throws IOException {
    Digest digest = descriptor.digest();
    if (!archive.has(fileOf(digest)) || depth > MAX_NESTING) {
      return Optional.empty();
    }
    byte[] bytes = archive.readSmall(fileOf(digest));
    if (!Digest.of(digest.algorithm(), bytes).equals(digest)) {
      throw new IOException(fileOf(digest) + " is damaged");
    }
    Manifest manifest = new Manifest(bytes, descriptor.mediaType(), digest);
    Map<Digest, String> files = new LinkedHashMap<>();
    for (Descriptor blob : manifest.blobs()) {
      if (archive.has(fileOf(blob.digest()))) {
        files.put(blob.digest(), fileOf(blob.digest()));
      } else if (!blob.isForeign()) {
        return Optional.empty();
      }
    }
    List<ArchivedImage> children = new ArrayList<>();
    List<Descriptor> present = new ArrayList<>();
    for (Descriptor child : manifest.children()) {
      fromLayout(archive, child, depth + 1)
          .ifPresent(
              image -> {
                children.add(image);
                present.add(
                    new Descriptor(
                        child
                            .json()
                            .with("digest", image.manifest.digest().toString())
                            .with("size", image.manifest.bytes().length)));
              });
    }
    if (present.equals(manifest.children())) {
      return Optional.of(new ArchivedImage(namesOf(descriptor), manifest, files, children));
    }
    return present.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new ArchivedImage(namesOf(descriptor), Manifest.ofIndex(present), files, children));
  }

  /// The standard annotation is often a bare tag, which is no name.
  private static List<String> namesOf(Descriptor descriptor) {
    JsonObject annotations = descriptor.json().object("annotations");
    return Stream.of("io.containerd.image.name", "org.opencontainers.image.ref.name")
        .map(annotations::string)
        .filter(name -> name.contains(":") || name.contains("/"))
        .limit(1)
        .toList();
  }

  private static String fileOf(Digest digest) {
    return "blobs/" + digest.algorithm() + "/" + digest.hex();
  }

  private static ArchivedImage fromDockerSave(Archive archive, JsonObject entry)
      throws IOException {
    Map<Digest, String> files = new LinkedHashMap<>();
    Descriptor config = describe(archive, entry.string("Config"), MediaTypes.CONFIG, files);
    List<Descriptor> layers = new ArrayList<>();
    for (String file : entry.array("Layers").strings()) {
      try (InputStream in = archive.read(file)) {
        layers.add(
            describe(archive, file, MediaTypes.LAYER + (Archive.isGzip(in) ? "+gzip" : ""), files));
      }
    }
    return new ArchivedImage(
        entry.array("RepoTags").strings(), Manifest.ofImage(config, layers), files, List.of());
  }

  private static Descriptor describe(
      Archive archive, String file, String mediaType, Map<Digest, String> files)
      throws IOException {
    try (InputStream in = archive.read(file)) {
      Digest digest =
          Digest.of(Digest.SHA256, java.nio.channels.Channels.newChannel(in), archive.size(file));
      files.put(digest, file);
      return Descriptor.of(mediaType, digest, archive.size(file));
    }
  }
}
