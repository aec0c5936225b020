package kemudi.model.settings;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import kemudi.model.value.NameRule;

/// One `NAME=VALUE` of a setting that lists them, where the name is one in DNS.
record Assignment(String name, String value) {
  private static final Pattern SEPARATOR = Pattern.compile("[,\\s]+");

  /// Reads a list that is separated by commas or spaces. `example` goes into the complaint.
  static <T> List<T> parseAll(
      String text, String example, Function<Assignment, Optional<T>> reader) {
    return SEPARATOR
        .splitAsStream(text)
        .filter(word -> !word.isEmpty())
        .map(
            word ->
                parse(word)
                    .flatMap(reader)
                    .orElseThrow(
                        () ->
                            new IllegalArgumentException(
                                "\"" + word + "\" is not of the form " + example)))
        .toList();
  }

  private static Optional<Assignment> parse(String word) {
    String[] sides = word.split("=", 2);
    String name = sides[0].toLowerCase(Locale.ROOT).replaceFirst("\\.$", "");
    boolean valid =
        sides.length == 2
            && NameRule.DNS_SUBDOMAIN.accepts(name)
            && Arrays.stream(name.split("\\.", -1)).allMatch(NameRule.DNS_LABEL::accepts);
    return valid ? Optional.of(new Assignment(name, sides[1])) : Optional.empty();
  }
}
