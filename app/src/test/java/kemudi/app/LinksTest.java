package kemudi.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/// The links between the README, the manual and the examples.
class LinksTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");

  private record Link(Path from, Path file, String anchor) {
    boolean leadsSomewhere() {
      return Files.exists(file) && (anchor.isEmpty() || anchors(file).contains(anchor));
    }
  }

  @Test
  void everyLinkLeadsToAFileAndAHeading() throws IOException {
    List<Link> links =
        Stream.of(List.of(ROOT.resolve("README.md")), pages("docs"), pages("examples"))
            .flatMap(List::stream)
            .flatMap(LinksTest::links)
            .toList();

    assertThat(links).anyMatch(link -> !link.anchor().isEmpty());
    assertThat(links.stream().filter(link -> !link.leadsSomewhere())).isEmpty();
  }

  @Test
  void theReadmeListsEveryPage() throws IOException {
    assertThat(links(ROOT.resolve("README.md")).map(Link::file)).containsAll(pages("docs"));
  }

  private static List<Path> pages(String folder) throws IOException {
    try (Stream<Path> files = Files.walk(ROOT.resolve(folder), 2)) {
      return files.filter(file -> file.toString().endsWith(".md")).toList();
    }
  }

  private static Stream<Link> links(Path page) {
    return LINK.matcher(prose(page).replaceAll("`[^`]*`", ""))
        .results()
        .map(
            found ->
                new Link(
                    page,
                    found.group(1).isEmpty()
                        ? page
                        : page.resolveSibling(found.group(1)).normalize(),
                    Objects.requireNonNullElse(found.group(2), "")));
  }

  /// The names that GitHub gives to a page's headings.
  private static List<String> anchors(Path page) {
    return prose(page)
        .lines()
        .filter(line -> line.startsWith("#"))
        .map(
            line -> line.toLowerCase(Locale.ROOT).replaceAll("^#+ |[^\\w -]", "").replace(' ', '-'))
        .toList();
  }

  private static String prose(Path page) {
    try {
      return Files.readString(page).replaceAll("(?ms)^```.*?^```", "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
