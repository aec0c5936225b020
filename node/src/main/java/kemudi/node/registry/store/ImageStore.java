package kemudi.node.registry.store;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;

/// Where images are kept. Methods block, and refuse with a [RegistryError]. The first write to a
/// repository creates it, with the owner given.
public interface ImageStore {
  /// The repositories that hold a manifest, by name.
  List<Repository> repositories() throws IOException;

  Optional<Repository> find(RepositoryName name) throws IOException;

  long blobSize(RepositoryName name, Digest digest) throws IOException;

  /// As [#blobSize], for a client that will not upload what is there: the blob is kept from
  /// collection until that client's manifest has come.
  long holdBlob(RepositoryName name, Digest digest) throws IOException;

  InputStream readBlob(RepositoryName name, Digest digest, long offset) throws IOException;

  /// Adds a blob of one repository to another. Returns false if the first lacks it.
  boolean mountBlob(RepositoryName from, Repository to, Digest digest) throws IOException;

  void deleteBlob(RepositoryName name, Digest digest) throws IOException;

  /// Returns the new upload's id.
  String beginUpload(RepositoryName name) throws IOException;

  long uploadSize(RepositoryName name, String id) throws IOException;

  /// Adds to an upload and returns its size. What arrives before a failure stays, to resume from.
  ///
  /// @param offset where the client believes that the content goes, if it says
  /// @param length the content's length, if it is known
  long appendUpload(
      RepositoryName name, String id, OptionalLong offset, OptionalLong length, InputStream content)
      throws IOException;

  /// Makes a blob of an upload, or discards it if it has another digest.
  void finishUpload(Repository repository, String id, Digest digest) throws IOException;

  void cancelUpload(RepositoryName name, String id) throws IOException;

  Manifest manifest(RepositoryName name, Reference reference) throws IOException;

  /// Adds a manifest, all of whose parts the repository must hold, and moves tags to it.
  void putManifest(Repository repository, Manifest manifest, List<Tag> tags) throws IOException;

  /// Deletes a tag alone, or a manifest with all of its tags.
  void deleteManifest(RepositoryName name, Reference reference) throws IOException;

  /// Deletes a repository with all that it holds, unless it has another owner by now.
  void deleteRepository(Repository repository) throws IOException;

  /// Deletes all but the newest tags of a repository and those that `spare` accepts.
  void trimTags(RepositoryName name, int keep, BiPredicate<Tag, Digest> spare) throws IOException;

  /// A repository's tags, sorted.
  List<String> tags(RepositoryName name) throws IOException;

  List<Descriptor> referrers(RepositoryName name, Digest subject) throws IOException;

  /// Deletes abandoned uploads, manifests that no tag leads to unless `keepUntagged` accepts them,
  /// and then the blobs that no manifest uses. Pushes and pulls may go on meanwhile.
  Collected collectGarbage(Predicate<Digest> keepUntagged) throws IOException;
}
