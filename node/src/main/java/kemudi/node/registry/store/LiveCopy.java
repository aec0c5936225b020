package kemudi.node.registry.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/// Copies the folder of a [DiskStore] that another process is using, with no lock.
///
/// Names are small, so they are read into memory, and the content that they lead to is copied. If
/// garbage collection has taken some of that meanwhile, the names are read again. They are copied
/// last, so none leads nowhere. Garbage and unfinished uploads are left out.
public final class LiveCopy {
  /// Takes one file, by its path in the store's folder.
  @FunctionalInterface
  public interface Sink {
    void file(String path, long size, Instant modified, InputStream content) throws IOException;
  }

  private record Name(String text, Instant modified) {}

  private final Path root;
  private final Sink sink;
  private final Set<String> copied = new HashSet<>();

  private LiveCopy(Path root, Sink sink) {
    this.root = root;
    this.sink = sink;
  }

  public static void copy(Path root, Sink sink) throws IOException {
    new LiveCopy(root, sink).copy();
  }

  private void copy() throws IOException {
    Map<String, Name> names;
    Set<String> missing = Set.of();
    Set<String> missingBefore;
    do { // what is missing twice was lost before we came
      names = names();
      missingBefore = missing;
      missing = copyContent(names.keySet());
    } while (!missingBefore.containsAll(missing));
    for (Map.Entry<String, Name> name : names.entrySet()) {
      byte[] text = name.getValue().text().getBytes(UTF_8);
      sink.file(
          name.getKey(), text.length, name.getValue().modified(), new ByteArrayInputStream(text));
    }
  }

  /// Returns the digests whose content is not there.
  private Set<String> copyContent(Set<String> names) throws IOException {
    Set<String> missing = new HashSet<>();
    for (String name : names) {
      String digest = name.substring(name.lastIndexOf('/') + 1);
      if (!name.matches("repositories/[^/]+/(blobs|manifests)/.+") || copied.contains(digest)) {
        continue;
      }
      String path = "content/" + digest;
      Instant modified;
      FileChannel content;
      try {
        modified = Files.getLastModifiedTime(root.resolve(path)).toInstant();
        content = FileChannel.open(root.resolve(path));
      } catch (NoSuchFileException _) {
        missing.add(digest);
        continue;
      }
      try (content) {
        sink.file(path, content.size(), modified, Channels.newInputStream(content));
      }
      copied.add(digest);
    }
    return missing;
  }

  private Map<String, Name> names() throws IOException {
    Map<String, Name> all = new TreeMap<>();
    read("format", all);
    for (String repository : Folders.names(root.resolve("repositories"))) {
      Map<String, Name> now = repository("repositories/" + repository);
      Map<String, Name> before;
      do { // a tag that moves while we read could otherwise name a manifest that we missed
        before = now;
        now = repository("repositories/" + repository);
      } while (!now.entrySet().containsAll(before.entrySet()));
      all.putAll(before);
    }
    return all;
  }

  /// Reads against the order in which a push writes, so what a name needs is found after it.
  private Map<String, Name> repository(String folder) throws IOException {
    Map<String, Name> names = new TreeMap<>();
    for (String part : List.of("tags", "manifests", "blobs")) {
      for (String name : Folders.names(root.resolve(folder).resolve(part))) {
        read(folder + "/" + part + "/" + name, names);
      }
    }
    read(folder + "/namespace", names);
    return names;
  }

  private void read(String path, Map<String, Name> into) throws IOException {
    Path file = root.resolve(path);
    try {
      into.put(path, new Name(Files.readString(file), Files.getLastModifiedTime(file).toInstant()));
    } catch (NoSuchFileException _) {
      // It has just been deleted.
    }
  }
}
