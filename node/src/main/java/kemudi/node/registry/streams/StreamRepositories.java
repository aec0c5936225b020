package kemudi.node.registry.streams;

import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import kemudi.model.api.core.Node;
import kemudi.model.api.openshift.image.Image;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.image.Repositories;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.node.registry.RegistryHosts;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;
import kemudi.node.registry.oci.Tag;
import kemudi.node.registry.store.ImageStore;
import kemudi.node.registry.store.Repository;

/// Gives image streams their view of a server's images.
public final class StreamRepositories implements Repositories {
  @FunctionalInterface
  private interface Work<R> {
    R on(ImageStore store) throws IOException;
  }

  private final LocalDepot depot;
  private final Client client;
  private final Outside outside;
  private final Client writer;

  /// The client must be allowed to read nodes, settings and pull secrets.
  public StreamRepositories(LocalDepot depot, Client client, Vertx vertx) {
    this(depot, client, new Outside(client, vertx), client);
  }

  private StreamRepositories(LocalDepot depot, Client client, Outside outside, Client writer) {
    this.depot = depot;
    this.client = client;
    this.outside = outside;
    this.writer = writer;
  }

  @Override
  public Repositories writingThrough(Client other) {
    return new StreamRepositories(depot, client, outside, other);
  }

  @Override
  public void onChange(Consumer<ObjectKey> listener) {
    depot.onChange(
        name -> {
          String[] segments = name.text().split("/", -1);
          if (segments.length == 2) {
            listener.accept(new ObjectKey(segments[0], segments[1]));
          }
        });
  }

  @Override
  public Map<String, String> tags(ObjectKey stream) {
    return run(
        store -> {
          Map<String, String> digests = new TreeMap<>();
          if (owned(stream).isPresent()) {
            for (String text : store.tags(name(stream))) {
              Tag tag = new Tag(text);
              if (!tag.isAboutAnImage()) {
                find(store, name(stream), tag)
                    .ifPresent(manifest -> digests.put(text, manifest.digest().toString()));
              }
            }
          }
          return digests;
        });
  }

  @Override
  public boolean holds(ObjectKey stream, String digest) {
    return run(
        store ->
            owned(stream).isPresent()
                && find(store, name(stream), Digest.parse(digest)).isPresent());
  }

  @Override
  public Image lookUp(String namespace, String image, boolean insecure) {
    return run(
        store -> {
          ImageName name = ImageName.parse(image);
          Optional<RepositoryName> held = held(namespace, name);
          if (held.isPresent()
              && (isOurs(name) || find(store, held.get(), name.reference()).isPresent())) {
            return Descriptions.of(new Source.Stored(store, held.get()), name.reference());
          }
          return outside.read(
              namespace, name, insecure, source -> Descriptions.of(source, name.reference()));
        });
  }

  @Override
  public List<String> listTags(String namespace, String repository, boolean insecure) {
    return run(
        store -> {
          ImageName name = ImageName.parse(repository);
          Optional<RepositoryName> held = held(namespace, name);
          return held.isPresent()
              ? store.tags(held.get())
              : outside.read(namespace, name, insecure, Source::tags);
        });
  }

  /// Our repository of this name, or the one that stands in for an outside one.
  private Optional<RepositoryName> held(String namespace, ImageName name) throws IOException {
    if (isOurs(name)) {
      Optional<String> refusal = depot.verdict(namespace, name.path()).refusal();
      if (refusal.isPresent()) {
        throw ApiException.of(403, "Forbidden", refusal.get());
      }
      return Optional.of(name.path());
    }
    RepositoryName standIn =
        new RepositoryName(RepositoryName.prefixFor(name.host()) + "/" + name.path());
    return depot.access().find(standIn).filter(Repository::isShared).map(Repository::name);
  }

  private boolean isOurs(ImageName name) {
    return name.host().endsWith(":" + Ports.REGISTRY)
        && RegistryHosts.of(List.of(), client.list(Node.TYPE, Query.ALL).items())
            .contains(name.host());
  }

  @Override
  public void tag(String image, ObjectKey stream, String tag) {
    change(
        stream,
        store -> {
          ImageName from = ImageName.parse(image);
          Repository to = depot.access().repository(name(stream));
          if (to.isShared()) {
            throw ApiException.of(
                409,
                "Shared",
                "repository "
                    + to.name()
                    + " is shared, because it was pushed before its namespace was made: give the stream another name");
          }
          copy(store, from.path(), from.reference(), to, List.of(new Tag(tag)));
          return true;
        });
  }

  /// No content is copied: the second repository only gets names for it.
  private static void copy(
      ImageStore store, RepositoryName from, Reference reference, Repository to, List<Tag> tags)
      throws IOException {
    Manifest manifest = store.manifest(from, reference);
    if (find(store, to.name(), manifest.digest()).isEmpty()) {
      for (Descriptor child : manifest.children()) {
        copy(store, from, child.digest(), to, List.of());
      }
      for (Descriptor blob : manifest.blobs()) {
        store.mountBlob(from, to, blob.digest());
      }
    }
    store.putManifest(to, manifest, tags);
  }

  @Override
  public void untag(ObjectKey stream, String tag) {
    change(
        stream,
        store -> {
          boolean there =
              owned(stream).isPresent() && find(store, name(stream), new Tag(tag)).isPresent();
          if (there) {
            store.deleteManifest(name(stream), new Tag(tag));
          }
          return there;
        });
  }

  @Override
  public void delete(ObjectKey stream) {
    change(
        stream,
        store -> {
          Optional<Repository> repository = owned(stream);
          if (repository.isPresent()) {
            store.deleteRepository(repository.get());
          }
          return repository.isPresent();
        });
  }

  private Optional<Repository> owned(ObjectKey stream) throws IOException {
    return depot.access().find(name(stream)).filter(repository -> !repository.isShared());
  }

  private static RepositoryName name(ObjectKey stream) {
    return new RepositoryName(stream.namespace() + "/" + stream.name());
  }

  private static Optional<Manifest> find(ImageStore store, RepositoryName name, Reference reference)
      throws IOException {
    try {
      return Optional.of(store.manifest(name, reference));
    } catch (RegistryError e) {
      if (e.status() == 404) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private void change(ObjectKey stream, Work<Boolean> work) {
    if (run(work)) {
      depot.changed(name(stream));
    }
  }

  private <R> R run(Work<R> work) {
    try {
      return work.on(depot.storeThrough(writer));
    } catch (RegistryError e) {
      throw ApiException.of(
          e.status(), e.status() == 404 ? "NotFound" : "BadRequest", e.getMessage());
    } catch (IOException e) {
      throw ApiException.unavailable("the registry could not do this: " + e.getMessage(), e);
    }
  }
}
