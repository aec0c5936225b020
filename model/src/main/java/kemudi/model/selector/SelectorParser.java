package kemudi.model.selector;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.Pattern;
import kemudi.model.selector.Requirement.Operator;
import kemudi.model.value.NameRule;

/// Reads the text form of a label selector.
final class SelectorParser {
  private static final Pattern TOKEN = Pattern.compile("!=|==|[!=(),<>]|[^!=(),<>\\s]+");
  private static final Pattern SYMBOL = Pattern.compile("!=|==|[!=(),<>]|");

  private final Deque<String> tokens = new ArrayDeque<>();

  private SelectorParser(String text) {
    TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group()));
  }

  static List<Requirement> parse(String text) {
    SelectorParser parser = new SelectorParser(text);
    List<Requirement> requirements = new ArrayList<>();
    if (!parser.tokens.isEmpty()) {
      do {
        requirements.add(parser.requirement());
      } while (parser.take(","));
    }
    if (!parser.tokens.isEmpty()) {
      throw parser.expected("',' or 'end of string'");
    }
    return requirements;
  }

  private Requirement requirement() {
    boolean negated = take("!");
    if (SYMBOL.matcher(peek()).matches()) {
      throw expected("!, identifier, or 'end of string'");
    }
    String key = checked(tokens.remove(), NameRule.QUALIFIED_NAME, "key");
    if (negated || tokens.isEmpty() || peek().equals(",")) {
      return new Requirement(key, negated ? Operator.DOES_NOT_EXIST : Operator.EXISTS, List.of());
    }
    if (take("=") || take("==")) {
      return new Requirement(key, Operator.IN, List.of(value()));
    } else if (take("!=")) {
      return new Requirement(key, Operator.NOT_IN, List.of(value()));
    } else if (take("in")) {
      return new Requirement(key, Operator.IN, values());
    } else if (take("notin")) {
      return new Requirement(key, Operator.NOT_IN, values());
    } else if (take(">")) {
      return new Requirement(key, Operator.GREATER_THAN, List.of(number()));
    } else if (take("<")) {
      return new Requirement(key, Operator.LESS_THAN, List.of(number()));
    }
    throw expected("in, notin, =, ==, !=, gt, lt");
  }

  private List<String> values() {
    if (!take("(")) {
      throw expected("'('");
    }
    List<String> values = new ArrayList<>();
    do {
      values.add(value());
    } while (take(","));
    if (!take(")")) {
      throw expected("',' or ')'");
    }
    return values;
  }

  private String value() {
    return SYMBOL.matcher(peek()).matches()
        ? ""
        : checked(tokens.remove(), NameRule.LABEL_VALUE, "values[0]");
  }

  private String number() {
    if (!peek().matches("[0-9]{1,19}") || new BigInteger(peek()).bitLength() >= Long.SIZE) {
      throw expected("an integer");
    }
    return tokens.remove();
  }

  private static String checked(String text, NameRule rule, String what) {
    if (!rule.accepts(text)) {
      throw new IllegalArgumentException(
          "unable to parse requirement: %s: Invalid value: \"%s\": %s"
              .formatted(what, text, String.join("; ", rule.problems(text))));
    }
    return text;
  }

  private String peek() {
    return tokens.isEmpty() ? "" : tokens.getFirst();
  }

  private boolean take(String token) {
    return peek().equals(token) && tokens.poll() != null;
  }

  private IllegalArgumentException expected(String what) {
    return new IllegalArgumentException(
        "unable to parse requirement: found '" + peek() + "', expected: " + what);
  }
}
