package kemudi.node.registry.client;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.Ports;
import kemudi.node.registry.RegistryHosts;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.MediaTypes;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;

/// The registry's content by the names that pods use: `localhost:5000/team/web:1` is repository
/// `team/web`, and `nginx:1.27` is `docker.io/library/nginx`, which stands in for Docker Hub's.
public final class Images {
  private static final String OWN_HOST = "localhost:" + Ports.REGISTRY;

  private final RegistryClient registry;

  public Images(RegistryClient registry) {
    this.registry = registry;
  }

  /// Every tag that the login may pull, by repository and tag.
  public List<StoredImage> list() {
    return registry.repositories().stream().flatMap(name -> list(name).stream()).toList();
  }

  /// The tags of one repository.
  public List<StoredImage> list(RepositoryName repository) {
    List<StoredImage> images = new ArrayList<>();
    for (Tag tag : registry.tags(repository)) {
      registry
          .manifest(repository, tag)
          .ifPresent(manifest -> images.add(describe(repository, tag, manifest)));
    }
    return images;
  }

  /// The configuration of an image for one platform. An index or another artifact has none.
  public Optional<JsonObject> config(RepositoryName repository, Manifest manifest) {
    return manifest.blobs().stream()
        .findFirst()
        .filter(
            config ->
                config.size() <= Manifest.MAX_BYTES
                    && Set.of(MediaTypes.CONFIG, MediaTypes.DOCKER_CONFIG)
                        .contains(config.mediaType()))
        .flatMap(config -> registry.config(repository, config))
        .filter(config -> !Set.of("", "unknown").contains(config.string("os")));
  }

  /// Such as `linux/amd64`.
  public static String platformOf(JsonObject config) {
    return config.string("os") + "/" + config.string("architecture");
  }

  private StoredImage describe(RepositoryName repository, Tag tag, Manifest top) {
    Map<Digest, Long> sizes = new HashMap<>();
    List<JsonObject> configs = new ArrayList<>();
    for (Manifest manifest : tree(repository, top).values()) {
      manifest.blobs().forEach(blob -> sizes.put(blob.digest(), blob.size()));
      config(repository, manifest).ifPresent(configs::add);
    }
    ImageName name =
        repository
            .outsideHost()
            .map(
                host ->
                    new ImageName(
                        host,
                        new RepositoryName(repository.text().replaceFirst("[^/]*/", "")),
                        tag))
            .orElseGet(() -> new ImageName(OWN_HOST, repository, tag));
    return new StoredImage(
        name,
        top.digest(),
        sizes.values().stream().mapToLong(Long::longValue).sum(),
        configs.stream().map(Images::platformOf).distinct().sorted().toList(),
        configs.isEmpty() ? "" : configs.getFirst().string("created"));
  }

  /// Removes a tag, and the image with it unless another tag leads there. A name with a digest
  /// removes the image and all of its tags. The space comes back at the next garbage collection.
  public void remove(String image) {
    ImageName name = parse(image);
    RepositoryName repository = repositoryOf(name);
    Manifest top =
        registry
            .manifest(repository, name.reference())
            .orElseThrow(
                () ->
                    new Problem(
                        "no-such-image",
                        "The registry has no image " + name,
                        "Give a name as `kemudi image ls` shows it."));
    remove(repository, name.reference(), top);
  }

  /// The same, given the manifest that the reference leads to.
  public void remove(RepositoryName repository, Reference reference, Manifest top) {
    Map<Digest, Manifest> unused = tree(repository, top);
    registry.delete(repository, reference);
    unused.remove(reference);
    for (Tag tag : registry.tags(repository)) {
      registry
          .manifest(repository, tag)
          .ifPresent(other -> unused.keySet().removeAll(tree(repository, other).keySet()));
    }
    unused.keySet().forEach(digest -> registry.delete(repository, digest));
  }

  /// A manifest, then all that it lists.
  public Map<Digest, Manifest> tree(RepositoryName repository, Manifest top) {
    Map<Digest, Manifest> found = new LinkedHashMap<>();
    Deque<Manifest> pending = new ArrayDeque<>(List.of(top));
    for (Manifest next = pending.poll(); next != null; next = pending.poll()) {
      if (found.put(next.digest(), next) == null) {
        next.children()
            .forEach(
                child -> registry.manifest(repository, child.digest()).ifPresent(pending::add));
      }
    }
    return found;
  }

  /// Imports a `docker save` or OCI archive, plain or gzipped: its images under their own names, or
  /// its only image under the name given. Returns the names.
  public List<ImageName> importArchive(Path file, Optional<String> asName) {
    Optional<ImageName> given = asName.map(Images::parse);
    return Archive.with(
        file,
        archive -> {
          Map<ImageName, ArchivedImage> named = name(file, ArchivedImage.allIn(archive), given);
          for (var each : named.entrySet()) {
            push(archive, each.getValue(), repositoryOf(each.getKey()), each.getKey().reference());
          }
          return List.copyOf(named.keySet());
        });
  }

  private static Map<ImageName, ArchivedImage> name(
      Path file, List<ArchivedImage> images, Optional<ImageName> given) {
    if (given.isPresent()) {
      if (images.stream().map(image -> image.manifest().digest()).distinct().count() > 1) {
        throw new Problem(
            "archive-names",
            file + " holds several images, which cannot all be " + given.get(),
            "Import it without a name, or save one image to an archive.");
      }
      return Map.of(given.get(), images.getFirst());
    }
    Map<ImageName, ArchivedImage> named = new LinkedHashMap<>();
    for (ArchivedImage image : images) {
      if (image.names().isEmpty()) {
        throw new Problem(
            "archive-names",
            file + " does not name the image " + image.manifest().digest(),
            "Give the name to import it under, such as web:1.");
      }
      image.names().forEach(name -> named.put(parse(name), image));
    }
    return named;
  }

  private void push(
      Archive archive, ArchivedImage image, RepositoryName repository, Reference reference)
      throws IOException {
    for (var blob : image.files().entrySet()) {
      try (InputStream in = archive.read(blob.getValue())) {
        registry.pushBlob(repository, blob.getKey(), in);
      }
    }
    for (ArchivedImage child : image.children()) {
      push(archive, child, repository, child.manifest().digest());
    }
    registry.pushManifest(repository, reference, image.manifest());
  }

  private static RepositoryName repositoryOf(ImageName name) {
    return RegistryHosts.isCommon(name.host())
        ? name.path()
        : new RepositoryName(RepositoryName.prefixFor(name.host()) + "/" + name.path());
  }

  private static ImageName parse(String image) {
    try {
      ImageName name = ImageName.parse(image);
      repositoryOf(name);
      return name;
    } catch (RegistryError e) {
      throw new Problem(
          "bad-image-name",
          "The image name " + image + " cannot be used: " + e.getMessage(),
          "Give one such as nginx:1.27 or " + OWN_HOST + "/team/web:1.",
          e);
    }
  }
}
