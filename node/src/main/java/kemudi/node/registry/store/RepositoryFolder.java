package kemudi.node.registry.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;

/// One repository on disk:
///
/// | file | holds |
/// |---|---|
/// | `namespace` | its owner's name and uid; written first, and the repository exists from then on |
/// | `blobs/DIGEST` | nothing: it says that the repository has this blob |
/// | `manifests/DIGEST` | the manifest's media type and subject |
/// | `tags/TAG` | a digest |
final class RepositoryFolder {
  /// What is known of a manifest without reading it. `subject` is a digest or "".
  record Entry(String mediaType, String subject) {}

  private final RepositoryName name;
  private final Path parent;
  private final Path folder;
  private final Path blobs;
  private final Path manifests;
  private final Path tags;

  RepositoryFolder(Path parent, RepositoryName name) {
    this.name = name;
    this.parent = parent;
    this.folder = parent.resolve(name.text().replace('/', '+'));
    this.blobs = folder.resolve("blobs");
    this.manifests = folder.resolve("manifests");
    this.tags = folder.resolve("tags");
  }

  static List<RepositoryFolder> all(Path parent) throws IOException {
    return Folders.names(parent).stream()
        .map(name -> name.replace('+', '/'))
        .filter(RepositoryName::isValid)
        .sorted()
        .map(name -> new RepositoryFolder(parent, new RepositoryName(name)))
        .toList();
  }

  RepositoryName name() {
    return name;
  }

  Optional<Repository> repository() throws IOException {
    return Folders.read(folder.resolve("namespace"))
        .map(line -> line.split(" ", 2))
        .map(owner -> new Repository(name, owner[0], owner.length < 2 ? "" : owner[1]));
  }

  void create(Repository owned) throws IOException {
    SafeFiles.deleteTree(folder); // what a crash has left of an earlier owner's

    for (Path part : List.of(blobs, manifests, tags)) {
      Files.createDirectories(part);
    }
    SafeFiles.write(
        folder.resolve("namespace"),
        (owned.namespace() + " " + owned.namespaceUid()).strip() + "\n");
    SafeFiles.sync(parent);
  }

  /// Deletes the repository, and leaves its content to the next collection.
  void delete() throws IOException {
    Files.deleteIfExists(folder.resolve("namespace"));
    SafeFiles.deleteTree(folder);
  }

  List<Digest> blobs() throws IOException {
    return Folders.digests(blobs);
  }

  boolean hasBlob(Digest digest) {
    return Files.exists(blobs.resolve(digest.toString()));
  }

  void addBlob(Digest digest, Instant now) throws IOException {
    Files.createDirectories(blobs); // a backup keeps no empty folder
    Path file = Files.write(blobs.resolve(digest.toString()), new byte[0]);
    Files.setLastModifiedTime(file, java.nio.file.attribute.FileTime.from(now));
    SafeFiles.sync(file);
    SafeFiles.sync(blobs);
  }

  Instant blobAdded(Digest digest) throws IOException {
    return Files.getLastModifiedTime(blobs.resolve(digest.toString())).toInstant();
  }

  boolean removeBlob(Digest digest) throws IOException {
    return remove(blobs, digest);
  }

  List<Digest> manifests() throws IOException {
    return Folders.digests(manifests);
  }

  Optional<Entry> manifest(Digest digest) throws IOException {
    return Folders.read(manifests.resolve(digest.toString()))
        .map(JsonReader::readObject)
        .map(json -> new Entry(json.string("mediaType"), json.string("subject")));
  }

  void addManifest(Manifest manifest) throws IOException {
    JsonObject entry =
        JsonObject.of("mediaType", manifest.mediaType())
            .with("subject", manifest.subject().map(Digest::toString).orElse(""));
    SafeFiles.write(manifests.resolve(manifest.digest().toString()), entry + "\n");
  }

  boolean removeManifest(Digest digest) throws IOException {
    return remove(manifests, digest);
  }

  List<Tag> tags() throws IOException {
    return Folders.names(tags).stream().filter(Tag::isValid).map(Tag::new).toList();
  }

  /// The tags, the one that was pushed last first.
  List<Tag> tagsByAge() throws IOException {
    Map<Tag, Instant> pushed = new HashMap<>();
    for (Tag tag : tags()) {
      pushed.put(tag, Files.getLastModifiedTime(tags.resolve(tag.text())).toInstant());
    }
    return pushed.entrySet().stream()
        .sorted(Map.Entry.<Tag, Instant>comparingByValue().reversed())
        .map(Map.Entry::getKey)
        .toList();
  }

  Optional<Digest> resolve(Reference reference) throws IOException {
    return switch (reference) {
      case Digest digest -> Optional.of(digest);
      case Tag tag -> Folders.read(tags.resolve(tag.text())).map(Digest::parse);
    };
  }

  void setTag(Tag tag, Digest digest) throws IOException {
    SafeFiles.write(tags.resolve(tag.text()), digest + "\n");
  }

  boolean removeTag(Tag tag) throws IOException {
    return remove(tags, tag);
  }

  /// On disk when it returns, so that a power cut cannot bring back a name whose content is gone.
  private static boolean remove(Path part, Reference entry) throws IOException {
    boolean existed = Files.deleteIfExists(part.resolve(entry.toString()));
    if (existed) {
      SafeFiles.sync(part);
    }
    return existed;
  }
}
