package kemudi.model.selector;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A field selector such as `spec.nodeName=a,status.phase!=Failed`: every term must hold.
/// `toString` gives the form that URLs carry.
public record FieldSelector(List<Term> terms) {
  public static final FieldSelector EVERYTHING = new FieldSelector(List.of());

  private static final Pattern TERM = Pattern.compile("(.*?)(!=|==|=)(.*)", Pattern.DOTALL);

  /// Says that a field has this value or, if not `equal`, any other.
  public record Term(String field, boolean equal, String value) {
    @Override
    public String toString() {
      return field + (equal ? "=" : "!=") + value.replaceAll("[\\\\,=]", "\\\\$0");
    }
  }

  public static FieldSelector of(String field, String value) {
    return new FieldSelector(List.of(new Term(field, true, value)));
  }

  /// Reads a selector, or throws [IllegalArgumentException].
  public static FieldSelector parse(String text) {
    List<Term> terms = new ArrayList<>();
    int start = 0;
    while (start < text.length()) {
      int end = start;
      while (end < text.length() && text.charAt(end) != ',') {
        end = Math.min(text.length(), end + (text.charAt(end) == '\\' ? 2 : 1));
      }
      String part = text.substring(start, end);
      Matcher term = TERM.matcher(part);
      if (term.matches()) {
        terms.add(new Term(term.group(1), !term.group(2).equals("!="), unescape(term.group(3))));
      } else if (!part.isEmpty()) {
        throw new IllegalArgumentException(
            "invalid selector: '" + text + "'; can't understand '" + part + "'");
      }
      start = end + 1;
    }
    terms.removeIf(term -> term.field().isEmpty() && term.value().isEmpty());
    return new FieldSelector(List.copyOf(terms));
  }

  private static String unescape(String value) {
    if (value.replaceAll("\\\\[\\\\,=]", "").matches("(?s).*[\\\\=].*")) {
      throw new IllegalArgumentException(
          "invalid field selector: \\, = and , must be escaped in the value " + value);
    }
    return value.replaceAll("\\\\(.)", "$1");
  }

  public boolean matches(UnaryOperator<String> valueOfField) {
    return terms.stream()
        .allMatch(term -> valueOfField.apply(term.field()).equals(term.value()) == term.equal());
  }

  /// The one value that a field must have, if a term says so.
  public Optional<String> required(String field) {
    return terms.stream()
        .filter(term -> term.equal() && term.field().equals(field))
        .map(Term::value)
        .findFirst();
  }

  @Override
  public String toString() {
    return terms.stream().map(Term::toString).collect(joining(","));
  }
}
