package kemudi.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// Keeps `conformance.txt` true as tests are renamed and limits are lifted.
class ConformanceTableTest {
  private static final Path ROOT = Path.of("..");
  private static final String LIMIT = "limit: ";

  private final List<String> lines =
      read(Path.of("src/test/resources/kemudi/app/conformance.txt"))
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();

  @Test
  void everyBehaviourStandsUnderOneHeading() {
    assertThat(lines.getFirst()).startsWith("[");
    assertThat(lines)
        .filteredOn(line -> !line.startsWith("["))
        .hasSize(424)
        .doesNotHaveDuplicates();
  }

  @Test
  void everyTestExists() throws IOException {
    List<Path> sources = new ArrayList<>();
    for (String module : List.of("model", "server", "node", "app", "e2e")) {
      try (Stream<Path> files = Files.walk(ROOT.resolve(module).resolve("src/test/java"))) {
        files.forEach(sources::add);
      }
    }
    assertThat(
            headings()
                .filter(heading -> !heading.startsWith(LIMIT))
                .flatMap(heading -> Stream.of(heading.split(" ", -1)))
                .filter(test -> sources.stream().noneMatch(source -> declares(source, test))))
        .as("tests that conformance.txt names, and that are gone")
        .isEmpty();
  }

  @Test
  void everyLimitIsDocumented() {
    String limits = read(ROOT.resolve("docs/limits.md"));
    assertThat(
            headings()
                .filter(heading -> heading.startsWith(LIMIT))
                .filter(heading -> !limits.contains(heading.substring(LIMIT.length()))))
        .as("limits that conformance.txt names, and docs/limits.md does not")
        .isEmpty();
  }

  private Stream<String> headings() {
    return lines.stream()
        .filter(line -> line.startsWith("["))
        .map(line -> line.substring(1, line.length() - 1));
  }

  private static boolean declares(Path source, String test) {
    String[] classAndMethod = test.split("#", -1);
    return source.endsWith(classAndMethod[0] + ".java")
        && read(source).contains("void " + classAndMethod[1] + "(");
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
