package kemudi.app.dashboard;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import kemudi.model.api.authorization.ResourceAttributes;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.net.Ports;
import kemudi.model.workload.PodFacts;
import kemudi.node.registry.client.Images;
import kemudi.node.registry.client.RegistryClient;
import kemudi.node.registry.client.StoredImage;
import kemudi.node.registry.oci.Descriptor;
import kemudi.node.registry.oci.Digest;
import kemudi.node.registry.oci.ImageName;
import kemudi.node.registry.oci.Manifest;
import kemudi.node.registry.oci.Reference;
import kemudi.node.registry.oci.RegistryError;
import kemudi.node.registry.oci.RepositoryName;

/// The registry's images as one user may see them.
record RegistryConsole(RegistryClient registry, Glance glance) {
  private static final int AT_ONCE = 8;

  private record Listed(RepositoryName name, List<StoredImage> tags) {}

  /// Each repository with its images, the newest first, and the pods that run them.
  JsonArray repositories() {
    Images images = new Images(registry);
    Map<String, List<Pod>> pods = podsByImage();
    Set<String> namespaces = Set.copyOf(glance.ownNamespaces());
    return JsonArray.from(
        registry.repositories().stream()
            .gather(Gatherers.mapConcurrent(AT_ONCE, name -> new Listed(name, images.list(name))))
            .toList(),
        repository ->
            JsonObject.of("name", repository.name().text())
                .with("deletable", mayDelete(repository.name(), namespaces))
                .with("images", describe(repository, pods)));
  }

  private static JsonArray describe(Listed repository, Map<String, List<Pod>> pods) {
    Map<Digest, List<StoredImage>> byDigest =
        repository.tags().stream()
            .sorted(Comparator.comparing(StoredImage::created).reversed())
            .collect(
                Collectors.groupingBy(
                    StoredImage::digest, LinkedHashMap::new, Collectors.toList()));
    return JsonArray.from(
        byDigest.values(),
        same -> {
          StoredImage image = same.getFirst();
          List<String> tags =
              same.stream().map(each -> each.name().reference().toString()).toList();
          List<Pod> running =
              Stream.concat(
                      Stream.of(repository.name() + "@" + image.digest()),
                      tags.stream().map(tag -> repository.name() + ":" + tag))
                  .flatMap(name -> pods.getOrDefault(name, List.of()).stream())
                  .distinct()
                  .toList();
          return JsonObject.of("name", image.name().toString())
              .with("tags", JsonArray.ofStrings(tags))
              .with("digest", image.digest().toString())
              .with("size", image.bytes())
              .with("created", image.created())
              .with("platforms", JsonArray.ofStrings(image.platforms()))
              .with(
                  "pods",
                  JsonArray.from(
                      running,
                      pod -> JsonObject.of("namespace", pod.namespace()).with("name", pod.name())));
        });
  }

  /// By `REPOSITORY@DIGEST`, since a tag may have moved on, or by `REPOSITORY:TAG` until a
  /// container has its image.
  private Map<String, List<Pod>> podsByImage() {
    Map<String, List<Pod>> found = new HashMap<>();
    for (Pod pod : glance.list(Pod.TYPE, "")) {
      if (PodFacts.isFinished(pod)) {
        continue;
      }
      Map<String, String> ids = new HashMap<>();
      Stream.concat(
              pod.status().initContainerStatuses().stream(),
              pod.status().containerStatuses().stream())
          .forEach(status -> ids.put(status.name(), status.imageID()));
      Stream.concat(pod.spec().initContainers().stream(), pod.spec().containers().stream())
          .flatMap(each -> storedAs(each.image(), ids.getOrDefault(each.name(), "")).stream())
          .forEach(name -> found.computeIfAbsent(name, _ -> new ArrayList<>()).add(pod));
    }
    return found;
  }

  private static Optional<String> storedAs(String image, String id) {
    try {
      ImageName name = ImageName.parse(image);
      // Any host on the registry's port is taken for one of the nodes.
      String repository =
          name.host().endsWith(":" + Ports.REGISTRY)
              ? name.path().text()
              : RepositoryName.prefixFor(name.host()) + "/" + name.path();
      if (name.reference() instanceof Digest digest) {
        return Optional.of(repository + "@" + digest);
      }
      int at = id.indexOf('@');
      return Optional.of(repository + (at < 0 ? ":" + name.reference() : id.substring(at)));
    } catch (RegistryError _) {
      return Optional.empty();
    }
  }

  /// Only for the page to offer a button or not: the registry decides when it is pressed.
  private boolean mayDelete(RepositoryName name, Set<String> namespaces) {
    String namespace = name.prefix().filter(namespaces::contains).orElse("");
    return glance.may(
        ResourceAttributes.EMPTY
            .withVerb("update")
            .withGroup("image.openshift.io")
            .withResource("imagestreams")
            .withSubresource("layers")
            .withNamespace(namespace)
            .withName(
                namespace.isEmpty() ? name.text() : name.text().substring(namespace.length() + 1)));
  }

  /// One image's layers and configuration. Of several platforms, the named one or else the first.
  JsonObject image(RepositoryName repository, Reference reference, String platform) {
    record Built(Manifest manifest, JsonObject config) {}
    Manifest top = find(repository, reference);
    Images images = new Images(registry);
    Map<String, Built> builds = new LinkedHashMap<>();
    for (Manifest each : images.tree(repository, top).values()) {
      images
          .config(repository, each)
          .ifPresent(
              config -> builds.putIfAbsent(Images.platformOf(config), new Built(each, config)));
    }
    String chosen =
        builds.containsKey(platform) ? platform : builds.keySet().stream().findFirst().orElse("");
    Built built = builds.getOrDefault(chosen, new Built(top, JsonObject.EMPTY));
    Iterator<String> commands =
        built.config().array("history").objects().stream()
            .filter(step -> !step.isTrue("empty_layer"))
            .map(step -> step.string("created_by"))
            .iterator();
    List<Json> layers = new ArrayList<>();
    for (Descriptor layer : built.manifest().blobs().stream().skip(1).toList()) {
      layers.add(
          JsonObject.of("digest", layer.digest().toString())
              .with("size", layer.size())
              .with("command", commands.hasNext() ? commands.next() : ""));
    }
    return JsonObject.of("digest", top.digest().toString())
        .with("size", built.manifest().blobs().stream().mapToLong(Descriptor::size).sum())
        .with("platform", chosen)
        .with("platforms", JsonArray.ofStrings(builds.keySet()))
        .with("created", built.config().string("created"))
        .with("layers", new JsonArray(layers))
        .with("config", built.config().object("config"));
  }

  /// As `kemudi image rm` does.
  void remove(RepositoryName repository, Reference reference) {
    new Images(registry).remove(repository, reference, find(repository, reference));
  }

  private Manifest find(RepositoryName repository, Reference reference) {
    return registry
        .manifest(repository, reference)
        .orElseThrow(
            () ->
                ApiException.of(
                    404,
                    "NotFound",
                    "The repository " + repository + " has no image " + reference + "."));
  }
}
