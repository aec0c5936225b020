package kemudi.server.kinds.templates;

import java.util.random.RandomGenerator;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// Makes a parameter's value from an expression such as `user[A-Z0-9]{3}`.
final class Expressions {
  private static final Pattern REPEATED = Pattern.compile("\\[([a-zA-Z0-9\\\\-]+)]\\{(\\w+)}");
  private static final Pattern MEMBER =
      Pattern.compile("\\\\[wdaA]|[a-zA-Z0-9]-[a-zA-Z0-9]|[a-zA-Z0-9-]");
  private static final int LONGEST_RUN = 255;
  private static final int LONGEST_EXPRESSION = 1024;
  private static final String DIGITS = range('0', '9');
  private static final String ALPHANUMERIC = range('a', 'z') + range('A', 'Z') + DIGITS;

  private Expressions() {}

  /// Throws an [IllegalArgumentException] that says what is wrong with the expression.
  static String generate(String expression, RandomGenerator random) {
    if (expression.length() > LONGEST_EXPRESSION) {
      throw new IllegalArgumentException("may have at most " + LONGEST_EXPRESSION + " characters");
    }
    return REPEATED
        .matcher(expression)
        .replaceAll(
            match -> {
              int length =
                  match.group(2).matches("\\d{1,3}") ? Integer.parseInt(match.group(2)) : 0;
              if (length < 1 || length > LONGEST_RUN) {
                throw new IllegalArgumentException(
                    "the length in " + match.group() + " must be from 1 to " + LONGEST_RUN);
              }
              int[] alphabet = alphabet(match.group(1));
              return Matcher.quoteReplacement(
                  random
                      .ints(length, 0, alphabet.length)
                      .mapToObj(i -> Character.toString(alphabet[i]))
                      .collect(Collectors.joining()));
            });
  }

  private static int[] alphabet(String members) {
    if (!MEMBER.matcher(members).replaceAll("").isEmpty()) {
      throw new IllegalArgumentException(
          "[" + members + "] may hold only ranges such as a-z, and \\w, \\d, \\a and \\A");
    }
    return MEMBER
        .matcher(members)
        .results()
        .map(MatchResult::group)
        .map(
            member ->
                switch (member) {
                  case "\\w" -> ALPHANUMERIC + "_";
                  case "\\d" -> DIGITS;
                  case "\\a" -> ALPHANUMERIC;
                  case "\\A" -> "~!@#$%^&*()-_+={}[]\\|<,>.?/\"';:`";
                  default -> range(member.charAt(0), member.charAt(member.length() - 1));
                })
        .flatMapToInt(String::chars)
        .distinct()
        .toArray();
  }

  private static String range(char first, char last) {
    if (first > last) {
      throw new IllegalArgumentException("the range " + first + "-" + last + " runs backwards");
    }
    return IntStream.rangeClosed(first, last)
        .mapToObj(Character::toString)
        .collect(Collectors.joining());
  }
}
