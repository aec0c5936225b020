package kemudi.node.registry.oci;

/// What names a manifest within a repository.
public sealed interface Reference permits Tag, Digest {
  static Reference parse(String text) {
    return text.contains(":") ? Digest.parse(text) : new Tag(text);
  }
}
