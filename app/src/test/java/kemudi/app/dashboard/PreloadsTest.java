package kemudi.app.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/// A module that the page does not name is fetched a round trip later than the one that imports it.
class PreloadsTest {
  private static final Pattern NAMED = Pattern.compile("\"/dashboard/(assets/[^\"]+\\.js)\"");
  private static final Pattern IMPORTED = Pattern.compile("(?m)^(?:import|}).* from \"(.+)\";$");

  @Test
  void thePageNamesJustTheModulesThatTheOverviewNeeds() throws IOException {
    Set<String> needed = new TreeSet<>();
    collect("assets/main.js", needed);
    collect("assets/pages/overview.js", needed);

    assertThat(matches(NAMED, "index.html")).containsExactlyInAnyOrderElementsOf(needed);
  }

  private static void collect(String module, Set<String> needed) throws IOException {
    if (needed.add(module)) {
      for (String imported : matches(IMPORTED, module)) {
        collect(URI.create(module).resolve(imported).toString(), needed);
      }
    }
  }

  private static List<String> matches(Pattern pattern, String file) throws IOException {
    try (InputStream in = Assets.class.getResourceAsStream(file)) {
      String text = new String(in.readAllBytes(), UTF_8);
      return pattern.matcher(text).results().map(match -> match.group(1)).toList();
    }
  }
}
