package kemudi.node.kernel;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;

/// Reads the kernel's small text files. A group or a process may go at any moment, and kernels
/// differ in what they count, so a missing file reads as an empty one.
public final class KernelFiles {
  private KernelFiles() {}

  /// Each line as its words.
  public static List<List<String>> rows(Path file) {
    try {
      return Files.readAllLines(file, StandardCharsets.ISO_8859_1).stream()
          .filter(line -> !line.isBlank())
          .map(line -> List.of(line.strip().split("[\\s=]+", -1)))
          .toList();
    } catch (IOException _) {
      return List.of();
    }
  }

  /// The words of the first line.
  public static List<String> words(Path file) {
    return rows(file).stream().findFirst().orElse(List.of());
  }

  public static long number(Path file) {
    return number(words(file), 0);
  }

  /// Zero for a word that is missing or is no number, such as `max`.
  public static long number(List<String> words, int index) {
    try {
      return index < words.size() ? Long.parseLong(words.get(index)) : 0;
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  /// A file with a name and a number on each line. A name that it lacks counts zero.
  public static ToLongFunction<String> counters(Path file) {
    Map<String, Long> counters = new HashMap<>();
    rows(file).forEach(row -> counters.put(row.getFirst(), number(row, 1)));
    return name -> counters.getOrDefault(name, 0L);
  }
}
