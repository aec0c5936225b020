package kemudi.node.registry.store;

import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SequencedMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import kemudi.model.host.SafeFiles;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;

/// Images in a folder of this machine. Content is written before the name that leads to it, so
/// readers take no lock. Changes to names, and garbage collection, take turns on this object's
/// monitor; no blob is received, hashed or flushed while it is held.
public final class DiskStore implements ImageStore {
  private static final String FORMAT = "1";

  private final Path root;
  private final Path repositories;
  private final Contents contents;
  private final Uploads uploads;
  private final Holds holds;
  private final Limits limits;
  private final Timers timers;

  public DiskStore(Path root, Limits limits, Timers timers) {
    this.root = root;
    this.repositories = root.resolve("repositories");
    this.contents = new Contents(root.resolve("content"));
    this.uploads = new Uploads(root.resolve("uploads"), contents.folder(), limits, timers);
    this.holds = new Holds(timers, limits.patience());
    this.limits = limits;
    this.timers = timers;
  }

  /// Makes the folder, or checks that this program understands it. Call it before anything else.
  public void open() {
    Path marker = root.resolve("format");
    try {
      Optional<String> format = Folders.read(marker);
      if (!format.orElse(FORMAT).equals(FORMAT)) {
        throw new Problem(
            "registry-format",
            "The images in "
                + root
                + " are in format "
                + format.orElseThrow()
                + ", and this kemudi reads format "
                + FORMAT,
            "Run the newer kemudi that wrote them; nothing was changed.");
      }
      Files.setPosixFilePermissions(
          Files.createDirectories(root), PosixFilePermissions.fromString("rwx------"));
      for (Path folder : List.of(repositories, contents.folder(), root.resolve("uploads"))) {
        Files.createDirectories(folder);
      }
      if (format.isEmpty()) {
        SafeFiles.write(marker, FORMAT + "\n");
        SafeFiles.sync(root.resolve(".."));
      }
    } catch (IOException e) {
      throw new Problem(
          "registry-unwritable",
          "The registry cannot use " + root + ": " + e,
          "Make it a folder that can be written, on a disk with free space.",
          e);
    }
  }

  /// Refuses uploads that would make the store larger than this; 0 lifts the limit.
  public void limitSize(long bytes) {
    uploads.limitSize(bytes);
  }

  @Override
  public List<Repository> repositories() throws IOException {
    List<Repository> found = new ArrayList<>();
    for (RepositoryFolder folder : RepositoryFolder.all(repositories)) {
      if (!folder.manifests().isEmpty()) {
        folder.repository().ifPresent(found::add);
      }
    }
    return found;
  }

  @Override
  public Optional<Repository> find(RepositoryName name) throws IOException {
    return folder(name).repository();
  }

  @Override
  public long blobSize(RepositoryName name, Digest digest) throws IOException {
    if (!hasBlob(name, digest)) {
      throw unknownBlob(name, digest);
    }
    return contents.size(digest);
  }

  @Override
  public synchronized long holdBlob(RepositoryName name, Digest digest) throws IOException {
    long size = blobSize(name, digest);
    holds.take(name, digest);
    return size;
  }

  @Override
  public InputStream readBlob(RepositoryName name, Digest digest, long offset) throws IOException {
    blobSize(name, digest);
    return Channels.newInputStream(FileChannel.open(contents.file(digest)).position(offset));
  }

  @Override
  public synchronized boolean mountBlob(RepositoryName from, Repository to, Digest digest)
      throws IOException {
    if (!hasBlob(from, digest)) {
      return false;
    }
    addBlob(to, digest);
    return true;
  }

  @Override
  public synchronized void deleteBlob(RepositoryName name, Digest digest) throws IOException {
    if (!folder(name).removeBlob(digest)) {
      throw unknownBlob(name, digest);
    }
  }

  @Override
  public String beginUpload(RepositoryName name) throws IOException {
    return uploads.begin(name);
  }

  @Override
  public long uploadSize(RepositoryName name, String id) throws IOException {
    return uploads.size(name, id);
  }

  @Override
  public long appendUpload(
      RepositoryName name, String id, OptionalLong offset, OptionalLong length, InputStream content)
      throws IOException {
    return uploads.append(name, id, offset, length, content);
  }

  @Override
  public void finishUpload(Repository repository, String id, Digest digest) throws IOException {
    uploads.finish(
        repository.name(),
        id,
        digest,
        file -> {
          synchronized (this) {
            contents.adopt(file, digest);
            addBlob(repository, digest);
          }
        });
  }

  @Override
  public void cancelUpload(RepositoryName name, String id) throws IOException {
    uploads.cancel(name, id);
  }

  @Override
  public Manifest manifest(RepositoryName name, Reference reference) throws IOException {
    RepositoryFolder folder = existing(name);
    Digest digest = folder.resolve(reference).orElseThrow(() -> unknownManifest(name, reference));
    return contents.manifest(
        digest,
        folder.manifest(digest).orElseThrow(() -> unknownManifest(name, reference)).mediaType());
  }

  @Override
  public synchronized void putManifest(Repository repository, Manifest manifest, List<Tag> tags)
      throws IOException {
    RepositoryName name = repository.name();
    for (Descriptor blob : manifest.blobs()) {
      if (!blob.isForeign()) {
        requirePart(name, blob, hasBlob(name, blob.digest()));
      }
    }
    for (Descriptor child : manifest.children()) {
      requirePart(name, child, folder(name).manifest(child.digest()).isPresent());
    }
    RepositoryFolder folder = claim(repository);
    boolean isNew = folder.manifest(manifest.digest()).isEmpty();
    contents.write(manifest);
    folder.addManifest(manifest);
    for (Tag tag : tags) {
      folder.setTag(tag, manifest.digest());
    }
    if (tags.isEmpty()) {
      holds.take(name, manifest.digest()); // for the index that may follow
    }
    if (isNew) {
      Stream.concat(manifest.blobs().stream(), manifest.children().stream())
          .map(Descriptor::digest)
          .distinct()
          .forEach(part -> holds.release(name, part));
    }
  }

  private void requirePart(RepositoryName name, Descriptor part, boolean present)
      throws IOException {
    if (!present) {
      throw Code.MANIFEST_BLOB_UNKNOWN.because(
          "the manifest uses "
              + part.digest()
              + ", which "
              + name
              + " does not have: push that first");
    }
    long size = contents.size(part.digest());
    if (size != part.size()) {
      throw Code.MANIFEST_INVALID.because(
          "the manifest gives "
              + part.size()
              + " bytes for "
              + part.digest()
              + ", which has "
              + size);
    }
  }

  @Override
  public synchronized void deleteManifest(RepositoryName name, Reference reference)
      throws IOException {
    RepositoryFolder folder = existing(name);
    boolean existed =
        switch (reference) {
          case Tag tag -> folder.removeTag(tag);
          case Digest digest -> {
            for (Tag tag : folder.tags()) {
              if (folder.resolve(tag).equals(Optional.of(digest))) {
                folder.removeTag(tag);
              }
            }
            yield folder.removeManifest(digest);
          }
        };
    if (!existed) {
      throw unknownManifest(name, reference);
    }
  }

  @Override
  public synchronized void deleteRepository(Repository repository) throws IOException {
    if (find(repository.name()).equals(Optional.of(repository))) {
      folder(repository.name()).delete();
    }
  }

  @Override
  public synchronized void trimTags(RepositoryName name, int keep, BiPredicate<Tag, Digest> spare)
      throws IOException {
    RepositoryFolder folder = folder(name);
    for (Tag tag :
        folder.tagsByAge().stream().filter(tag -> !tag.isAboutAnImage()).skip(keep).toList()) {
      if (!spare.test(tag, folder.resolve(tag).orElseThrow())) {
        folder.removeTag(tag);
      }
    }
  }

  @Override
  public List<String> tags(RepositoryName name) throws IOException {
    return existing(name).tags().stream().map(Tag::text).toList();
  }

  @Override
  public List<Descriptor> referrers(RepositoryName name, Digest subject) throws IOException {
    RepositoryFolder folder = folder(name);
    List<Descriptor> found = new ArrayList<>();
    for (Digest digest : folder.manifests()) {
      var entry = folder.manifest(digest).filter(each -> each.subject().equals(subject.toString()));
      if (entry.isPresent()) {
        found.add(contents.manifest(digest, entry.get().mediaType()).descriptor());
      }
    }
    return found;
  }

  @Override
  public Collected collectGarbage(Predicate<Digest> keepUntagged) throws IOException {
    long freed = uploads.dropIdle(limits.patience());
    synchronized (this) {
      return new Collector(contents, holds, keepUntagged)
          .collect(RepositoryFolder.all(repositories), freed);
    }
  }

  /// A repository's manifests, tagged or not.
  public List<Digest> manifests(RepositoryName name) throws IOException {
    return folder(name).manifests();
  }

  public boolean hasManifest(RepositoryName name, Digest digest) throws IOException {
    return folder(name).manifest(digest).isPresent();
  }

  /// A repository's tags with their manifests, the one that was pushed last first.
  public synchronized SequencedMap<Tag, Digest> tagsByAge(RepositoryName name) throws IOException {
    SequencedMap<Tag, Digest> tags = new LinkedHashMap<>();
    for (Tag tag : folder(name).tagsByAge()) {
      folder(name).resolve(tag).ifPresent(digest -> tags.put(tag, digest));
    }
    return tags;
  }

  /// Adds a blob to a repository if this disk has its content, whichever repository brought it. So
  /// the caller must know that the repository has a right to it.
  public synchronized boolean adoptBlob(Repository repository, Digest digest) throws IOException {
    boolean present = Files.exists(contents.file(digest));
    if (present) {
      addBlob(repository, digest);
    }
    return present;
  }

  private boolean hasBlob(RepositoryName name, Digest digest) {
    return folder(name).hasBlob(digest) && Files.exists(contents.file(digest));
  }

  private void addBlob(Repository repository, Digest digest) throws IOException {
    claim(repository).addBlob(digest, timers.instant());
    holds.take(repository.name(), digest);
  }

  /// The caller was authorized for this owner, so a repository that has meanwhile got another is
  /// not the caller's to write.
  private RepositoryFolder claim(Repository repository) throws IOException {
    RepositoryFolder folder = folder(repository.name());
    Optional<Repository> stored = folder.repository();
    if (stored.isEmpty()) {
      folder.create(repository);
    } else if (!stored.get().equals(repository)) {
      throw Code.DENIED.because(
          409, repository.name() + " got another owner during this request: push again");
    }
    return folder;
  }

  private RepositoryFolder folder(RepositoryName name) {
    return new RepositoryFolder(repositories, name);
  }

  private RepositoryFolder existing(RepositoryName name) throws IOException {
    if (find(name).isEmpty()) {
      throw unknownRepository(name);
    }
    return folder(name);
  }

  public static RegistryError unknownRepository(RepositoryName name) {
    return Code.NAME_UNKNOWN.because("nothing has been pushed to " + name);
  }

  private static RegistryError unknownBlob(RepositoryName name, Digest digest) {
    return Code.BLOB_UNKNOWN.because(name + " has no blob " + digest);
  }

  public static RegistryError unknownManifest(RepositoryName name, Reference reference) {
    return Code.MANIFEST_UNKNOWN.because(
        "manifest unknown: "
            + name
            + " has no "
            + (reference instanceof Tag ? "tag " : "")
            + reference);
  }
}
