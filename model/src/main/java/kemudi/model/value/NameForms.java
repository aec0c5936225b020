package kemudi.model.value;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// The patterns and messages behind [NameRule].
final class NameForms {
  private static final String LABEL_SYNTAX = "[a-z0-9]([-a-z0-9]*[a-z0-9])?";
  private static final String NAME_SYNTAX = "([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]";
  private static final String ENDS = "start and end with an alphanumeric character";

  static final Form LABEL =
      new Form(
          text -> isLabel(text, 0, text.length()),
          Form.message(
              LABEL_SYNTAX,
              "a lowercase RFC 1123 label must consist of lower case alphanumeric characters or '-', and must "
                  + ENDS,
              "my-name",
              "123-abc"));
  static final Form SUBDOMAIN =
      new Form(
          NameForms::isSubdomain,
          Form.message(
              LABEL_SYNTAX + "(\\." + LABEL_SYNTAX + ")*",
              "a lowercase RFC 1123 subdomain must consist of lower case alphanumeric characters, '-' or '.', and must "
                  + ENDS,
              "example.com"));
  static final Form LETTER_LABEL =
      Form.of(
          "[a-z]([-a-z0-9]*[a-z0-9])?",
          "a DNS-1035 label must consist of lower case alphanumeric characters or '-', start with an alphabetic character, and end with an alphanumeric character",
          "my-name",
          "abc-123");

  static final Form LABEL_VALUE =
      Form.of(
          "(" + NAME_SYNTAX + ")?",
          "a valid label must be an empty string or consist of alphanumeric characters, '-', '_' or '.', and must "
              + ENDS,
          "MyValue",
          "my_value",
          "12345");

  private static final Form NAME =
      Form.of(
          NAME_SYNTAX,
          "must consist of alphanumeric characters, '-', '_' or '.', and must " + ENDS,
          "MyName",
          "my.name",
          "123-abc");

  private NameForms() {}

  record Form(Predicate<String> test, String message) {
    static Form of(String syntax, String rule, String... examples) {
      return new Form(Pattern.compile(syntax).asMatchPredicate(), message(syntax, rule, examples));
    }

    static String message(String syntax, String rule, String... examples) {
      String shown =
          Arrays.stream(examples).map(each -> "'" + each + "', ").collect(joining(" or "));
      return rule + " (e.g. " + shown + "regex used for validation is '" + syntax + "')";
    }

    boolean matches(String text) {
      return test.test(text);
    }

    List<String> problems(String text) {
      return matches(text) ? List.of() : List.of(message);
    }
  }

  /// Without a pattern, since every request has several names.
  private static boolean isLabel(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      char c = text.charAt(i);
      boolean inside = i > start && i < end - 1;
      if (!((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c == '-' && inside))) {
        return false;
      }
    }
    return start < end;
  }

  private static boolean isSubdomain(String text) {
    int start = 0;
    for (int dot = text.indexOf('.'); dot >= 0; dot = text.indexOf('.', start)) {
      if (!isLabel(text, start, dot)) {
        return false;
      }
      start = dot + 1;
    }
    return isLabel(text, start, text.length());
  }

  static List<String> withLength(String text, int longest, List<String> others) {
    if (text.length() <= longest) {
      return others;
    }
    return Stream.concat(
            Stream.of("must be no more than " + longest + " characters"), others.stream())
        .toList();
  }

  static List<String> qualifiedName(String text) {
    int slash = text.indexOf('/');
    if (slash != text.lastIndexOf('/')) {
      return List.of(
          "a qualified name "
              + NAME.message()
              + " with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')");
    }
    List<String> problems = new ArrayList<>();
    if (slash == 0) {
      problems.add("prefix part must be non-empty");
    } else if (slash > 0) {
      String prefix = text.substring(0, slash);
      withLength(prefix, 253, SUBDOMAIN.problems(prefix))
          .forEach(each -> problems.add("prefix part " + each));
    }
    String name = text.substring(slash + 1);
    if (name.isEmpty()) {
      problems.add("name part must be non-empty");
    }
    withLength(name, 63, NAME.problems(name)).forEach(each -> problems.add("name part " + each));
    return problems;
  }

  static List<String> pathSegment(String text) {
    if (isLabel(text, 0, text.length()) || text.isEmpty()) {
      return List.of(); // as nearly all are
    }
    if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
      return List.of("must be valid Unicode"); // no URL could name it, and no key hold it
    }
    if (text.equals(".") || text.equals("..")) {
      return List.of("may not be '" + text + "'");
    }
    return Stream.of("/", "%")
        .filter(text::contains)
        .map(each -> "may not contain '" + each + "'")
        .toList();
  }
}
