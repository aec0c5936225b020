package kemudi.node.registry.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.node.registry.oci.Digest;

/// Lists the store's folders.
final class Folders {
  private Folders() {}

  /// The names in a folder, sorted, without the hidden drafts of unfinished writes.
  static List<String> names(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries
          .map(entry -> String.valueOf(entry.getFileName()))
          .filter(name -> !name.startsWith("."))
          .sorted()
          .toList();
    } catch (java.nio.file.NoSuchFileException _) {
      return List.of();
    }
  }

  /// The digests after which a folder's files are named.
  static List<Digest> digests(Path folder) throws IOException {
    return names(folder).stream()
        .filter(name -> name.startsWith("sha"))
        .map(Digest::parse)
        .toList();
  }

  static Optional<String> read(Path file) throws IOException {
    try {
      return Optional.of(Files.readString(file).strip());
    } catch (java.nio.file.NoSuchFileException _) {
      return Optional.empty();
    }
  }
}
