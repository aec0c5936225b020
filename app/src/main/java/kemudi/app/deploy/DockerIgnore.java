package kemudi.app.deploy;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.model.lifecycle.Problem;

/// The rules of a `.dockerignore` file. The last that matches a path, or a folder above it,
/// decides.
final class DockerIgnore {
  private record Rule(Pattern pattern, boolean exception) {}

  private static final int LONGEST_PATTERN = 1024;

  private final List<Rule> rules = new ArrayList<>();

  DockerIgnore(String text) {
    for (String raw : text.replaceFirst("^\uFEFF", "").lines().toList()) {
      String line = raw.strip();
      boolean exception = line.startsWith("!");
      String glob = cleaned(exception ? line.substring(1).strip() : line);
      if (!raw.startsWith("#") && !glob.isEmpty()) {
        rules.add(new Rule(compile(glob), exception));
      }
    }
  }

  /// Takes a path relative to the folder.
  boolean excludes(String path) {
    return rules.reversed().stream()
        .filter(rule -> rule.pattern().matcher(path).matches())
        .findFirst()
        .filter(rule -> !rule.exception())
        .isPresent();
  }

  /// Whether something inside an excluded folder may yet be wanted.
  boolean hasExceptions() {
    return rules.stream().anyMatch(Rule::exception);
  }

  private static String cleaned(String glob) {
    return Stream.of(glob.split("/", -1))
        .filter(part -> !part.isEmpty() && !part.equals("."))
        .collect(Collectors.joining("/"));
  }

  private static Pattern compile(String glob) {
    if (glob.length() > LONGEST_PATTERN) {
      throw new Problem(
          "bad-dockerignore",
          "A pattern of .dockerignore is longer than " + LONGEST_PATTERN + " characters",
          "Put each pattern on a line of its own.");
    }
    StringBuilder regex = new StringBuilder();
    Matcher token = Pattern.compile("\\*\\*/?|\\[[^]]+]|\\\\?.").matcher(glob);
    while (token.find()) {
      String text = token.group();
      regex.append(
          switch (text) {
            case "**/" -> "(.*/)?";
            case "**" -> ".*";
            case "*" -> "[^/]*";
            case "?" -> "[^/]";
            default ->
                text.length() > 2 && text.startsWith("[")
                    ? text
                    : Pattern.quote(text.replaceFirst("^\\\\(?=.)", ""));
          });
    }
    try {
      return Pattern.compile(regex + "(/.*)?", Pattern.DOTALL);
    } catch (PatternSyntaxException e) {
      throw new Problem(
          "bad-dockerignore",
          "The pattern " + glob + " of .dockerignore cannot be read",
          "Mend its brackets.",
          e);
    }
  }
}
