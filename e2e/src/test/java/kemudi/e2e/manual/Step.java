package kemudi.e2e.manual;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// One `sh` block of a page, and the `text` block straight after it, which shows its output.
///
/// A block below the line `<!-- not run: REASON -->` is no step. One that is meant to fail says so
/// in a comment: `# exits with 1`.
record Step(String script, String shown) {
  private static final Pattern BLOCK =
      Pattern.compile(
          "(?ms)(^<!-- not run: [^\\n]+ -->\\n)?^```sh\\n(.*?)^```\\n(?:\\n```text\\n(.*?)^```)?");
  private static final Pattern LOOK =
      Pattern.compile(
          "(sudo )?(curl|kubectl (get|logs)|oc get|(\\./)?kemudi (doctor|status|dashboard))\\b.*");

  static List<Step> allOf(String markdown) {
    return BLOCK
        .matcher(markdown)
        .results()
        .filter(block -> block.group(1) == null)
        .map(block -> new Step(block.group(2), Objects.requireNonNullElse(block.group(3), "")))
        .toList();
  }

  int exitCode() {
    return script.contains("# exits with 1") ? 1 : 0;
  }

  /// Whether it changes nothing, so that a reader who came too early would just type it again.
  boolean onlyLooks() {
    return script.lines().allMatch(LOOK.asMatchPredicate());
  }

  /// Finds the shown words in order. `…` stands for anything, and so does the end of a line.
  Pattern output() {
    return Pattern.compile(
        Stream.of(shown.split("[…\\n]", -1))
            .filter(part -> !part.isBlank())
            .map(part -> Stream.of(part.strip().split(" +", -1)).map(Pattern::quote))
            .map(words -> words.collect(joining("\\s+")))
            .collect(joining(".*?")),
        Pattern.DOTALL);
  }
}
