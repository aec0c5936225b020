package kemudi.node.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// What is mounted, in the order of mounting.
public record MountTable(List<Entry> entries) {
  private static final Pattern ESCAPE = Pattern.compile("\\\\([0-7]{3})");

  public record Entry(Path place, String type, List<String> options) {}

  public static MountTable read() {
    try {
      return parse(new String(Files.readAllBytes(Path.of("/proc/self/mounts")), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static MountTable parse(String text) {
    return new MountTable(
        text.lines()
            .map(line -> line.split(" ", -1))
            .map(words -> new Entry(place(words[1]), words[2], List.of(words[3].split(",", -1))))
            .toList());
  }

  private static Path place(String escaped) {
    return Path.of(
        ESCAPE
            .matcher(escaped)
            .replaceAll(
                code ->
                    Matcher.quoteReplacement(
                        Character.toString(Integer.parseInt(code.group(1), 8)))));
  }

  /// The mount that a path is on, or would be if it existed.
  public Optional<Entry> holding(Path path) {
    Path real = resolved(path);
    return entries.reversed().stream()
        .filter(entry -> real.startsWith(entry.place()))
        .max(Comparator.comparingInt(entry -> entry.place().getNameCount()));
  }

  /// The mounts at or under a path, latest first.
  public List<Path> below(Path path) {
    Path real = resolved(path);
    return entries.reversed().stream()
        .map(Entry::place)
        .filter(place -> place.startsWith(real))
        .toList();
  }

  public boolean isMounted(Path path) {
    return below(path).contains(resolved(path));
  }

  /// The kernel lists places without links, and a data folder is often a link to another disk.
  private static Path resolved(Path path) {
    try {
      return path.toRealPath();
    } catch (IOException _) {
      Path parent = path.toAbsolutePath().getParent();
      return parent == null ? path : resolved(parent).resolve(path.getFileName());
    }
  }
}
