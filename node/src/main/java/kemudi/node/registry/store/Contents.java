package kemudi.node.registry.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import kemudi.model.host.SafeFiles;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;

/// The bytes of every blob and manifest, each in a file named after its digest.
record Contents(Path folder) {
  Path file(Digest digest) {
    return folder.resolve(digest.toString());
  }

  List<Digest> list() throws IOException {
    return Folders.digests(folder);
  }

  long size(Digest digest) throws IOException {
    return Files.size(file(digest));
  }

  /// Takes over a verified file that is already on disk. It replaces an older copy, so pushing a
  /// blob again mends one that the disk has damaged.
  void adopt(Path verified, Digest digest) throws IOException {
    Files.move(verified, file(digest), StandardCopyOption.ATOMIC_MOVE);
    SafeFiles.sync(folder);
  }

  void write(Manifest manifest) throws IOException {
    SafeFiles.write(file(manifest.digest()), manifest.bytes(), "rw-------");
  }

  Manifest manifest(Digest digest, String mediaType) throws IOException {
    byte[] bytes = Files.readAllBytes(file(digest));
    if (!Digest.of(digest.algorithm(), bytes).equals(digest)) {
      throw new IOException(file(digest) + " is damaged: push the image again, or delete it");
    }
    return new Manifest(bytes, mediaType, digest);
  }
}
