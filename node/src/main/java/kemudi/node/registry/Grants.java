package kemudi.node.registry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import kemudi.model.host.SafeFiles;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.MalformedException;
import kemudi.node.registry.access.Verdict;
import kemudi.node.registry.oci.RepositoryName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// What the server last said of the repositories that this node's pods have used, on disk. It lets
/// containers restart with the server away, and it notices a repository that has a new owner, whose
/// pods must not get the old owner's images from the runtime's cache.
final class Grants {
  private static final Logger LOG = LoggerFactory.getLogger(Grants.class);

  private final Path file;
  private final Consumer<String> evict;

  /// For each repository, its `owner`, the `namespaces` that may use it and the `images` named.
  private JsonObject known = JsonObject.EMPTY;

  /// `evict` takes an image out of the runtime's cache.
  Grants(Path file, Consumer<String> evict) {
    this.file = file;
    this.evict = evict;
  }

  synchronized void load() {
    try {
      known =
          Files.exists(file) ? JsonReader.readObject(Files.readAllBytes(file)) : JsonObject.EMPTY;
    } catch (IOException | MalformedException e) {
      LOG.warn("{} is unreadable, and is begun anew: {}", file, e.getMessage());
    }
  }

  synchronized boolean wasAllowed(String namespace, RepositoryName repository) {
    return known.object(repository.text()).array("namespaces").strings().contains(namespace);
  }

  synchronized void note(
      String namespace, RepositoryName repository, String image, Verdict verdict) {
    JsonObject entry = known.object(repository.text());
    if (!entry.string("owner").equals(verdict.owner())) {
      entry.array("images").strings().forEach(evict);
      entry = JsonObject.of("owner", verdict.owner());
    }
    Set<String> namespaces = new TreeSet<>(entry.array("namespaces").strings());
    Set<String> images = new TreeSet<>(entry.array("images").strings());
    if (verdict.refusal().isEmpty()) {
      namespaces.add(namespace);
      images.add(image);
    } else {
      namespaces.remove(namespace);
    }
    JsonObject now =
        known.with(
            repository.text(),
            entry
                .with("namespaces", JsonArray.ofStrings(List.copyOf(namespaces)))
                .with("images", JsonArray.ofStrings(List.copyOf(images))));
    if (!now.equals(known)) {
      known = now;
      try {
        SafeFiles.writeSecret(file, now + "\n");
      } catch (IOException e) {
        LOG.warn("{} cannot be written: {}", file, e.toString());
      }
    }
  }
}
