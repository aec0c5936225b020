package kemudi.node.registry.api;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import kemudi.node.registry.access.Access;
import kemudi.node.registry.access.Action;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError.Code;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;

/// `/v2/NAME/manifests/REFERENCE` and `/v2/NAME/referrers/DIGEST`.
record ManifestEndpoints(ImageStore store, Access access, Consumer<RepositoryName> onChange) {
  private static final int MAX_TAGS = 100;

  void handle(Request request, RepositoryName name, String reference) throws IOException {
    switch (request.method()) {
      case "GET", "HEAD" -> {
        access.require(request.caller(), Action.PULL, name);
        Manifest manifest = store.manifest(name, existing(reference));
        if (!request.isCached(manifest.digest())) {
          request.reply(manifest.mediaType(), manifest.bytes());
        }
      }
      case "PUT" ->
          put(
              request,
              access.require(request.caller(), Action.PUSH, name),
              Reference.parse(reference));
      case "DELETE" -> {
        access.require(request.caller(), Action.DELETE, name);
        store.deleteManifest(name, existing(reference));
        onChange.accept(name);
        request.reply(202);
      }
      default -> throw request.unsupported();
    }
  }

  /// A reference to look up: what cannot be a tag is simply not there.
  private static Reference existing(String reference) {
    if (!reference.contains(":") && !Tag.isValid(reference)) {
      throw Code.MANIFEST_UNKNOWN.because(
          "manifest unknown: \"" + reference + "\" is neither a tag nor a digest");
    }
    return Reference.parse(reference);
  }

  private void put(Request request, Repository repository, Reference reference) throws IOException {
    byte[] bytes = request.body(Manifest.MAX_BYTES, "a manifest");
    Digest digest =
        Digest.of(reference instanceof Digest claimed ? claimed.algorithm() : Digest.SHA256, bytes);
    if (reference instanceof Digest && !reference.equals(digest)) {
      throw Code.DIGEST_INVALID.because(
          "the manifest has the digest " + digest + ", not " + reference);
    }
    List<Tag> tags =
        reference instanceof Tag tag
            ? List.of(tag)
            : request.parameters("tag").stream().map(Tag::new).toList();
    if (tags.size() > MAX_TAGS) {
      throw Code.MANIFEST_INVALID.because(414, "one request may set at most " + MAX_TAGS + " tags");
    }
    Manifest manifest =
        new Manifest(
            bytes,
            request.exchange().header("Content-Type").replaceFirst(";.*", "").strip(),
            digest);
    store.putManifest(repository, manifest, tags);
    onChange.accept(repository.name());
    tags.forEach(tag -> request.with("OCI-Tag", tag));
    manifest.subject().ifPresent(subject -> request.with("OCI-Subject", subject));
    request
        .with("Location", "/v2/" + repository.name() + "/manifests/" + digest)
        .with(Request.DIGEST_HEADER, digest)
        .reply(201);
  }

  void referrers(Request request, RepositoryName name, Digest subject) throws IOException {
    access.require(request.caller(), Action.PULL, name);
    List<Descriptor> found = store.referrers(name, subject);
    // A media type has no spaces: one here is a '+' that the client did not escape.
    String type = request.parameter("artifactType").replace(' ', '+');
    if (!type.isEmpty()) {
      found =
          found.stream().filter(each -> each.json().string("artifactType").equals(type)).toList();
      request.with("OCI-Filters-Applied", "artifactType");
    }
    request.reply(MediaTypes.INDEX, Manifest.ofIndex(found).bytes());
  }
}
