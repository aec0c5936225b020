package kemudi.node.registry.streams;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import kemudi.model.image.PullSpecs;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.store.ImageStore;

/// One repository, here or outside, that an image can be read from.
interface Source {
  /// Images are described, never run, from here, and no honest configuration is larger.
  int LARGEST_CONFIG = 4 << 20;

  /// Its name in a pull spec.
  String name();

  Manifest manifest(Reference reference) throws IOException;

  /// Reads no more than [#LARGEST_CONFIG] bytes.
  byte[] blob(Digest digest) throws IOException;

  List<String> tags() throws IOException;

  /// A repository of this cluster.
  record Stored(ImageStore store, RepositoryName repository) implements Source {
    @Override
    public String name() {
      return PullSpecs.REGISTRY + "/" + repository;
    }

    @Override
    public Manifest manifest(Reference reference) throws IOException {
      return store.manifest(repository, reference);
    }

    @Override
    public byte[] blob(Digest digest) throws IOException {
      try (InputStream content = store.readBlob(repository, digest, 0)) {
        return content.readNBytes(LARGEST_CONFIG);
      }
    }

    @Override
    public List<String> tags() throws IOException {
      return store.tags(repository);
    }
  }
}
