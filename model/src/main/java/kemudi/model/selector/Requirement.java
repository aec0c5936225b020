package kemudi.model.selector;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One condition on a label. The values are sorted.
public record Requirement(String key, Operator operator, List<String> values) {
  /// How a label is compared with the values.
  public enum Operator {
    IN,
    NOT_IN,
    EXISTS,
    DOES_NOT_EXIST,
    GREATER_THAN,
    LESS_THAN;

    /// The operator as objects spell it, or an [IllegalArgumentException].
    public static Operator named(String name) {
      return switch (name) {
        case "In" -> IN;
        case "NotIn" -> NOT_IN;
        case "Exists" -> EXISTS;
        case "DoesNotExist" -> DOES_NOT_EXIST;
        case "Gt" -> GREATER_THAN;
        case "Lt" -> LESS_THAN;
        default ->
            throw new IllegalArgumentException(
                "\"" + name + "\" is not a valid label selector operator");
      };
    }
  }

  public Requirement {
    values = values.stream().distinct().sorted().toList();
  }

  public boolean matches(Map<String, String> labels) {
    String value = labels.get(key);
    return switch (operator) {
      case IN -> value != null && values.contains(value);
      case NOT_IN -> value == null || !values.contains(value);
      case EXISTS -> value != null;
      case DOES_NOT_EXIST -> value == null;
      case GREATER_THAN -> compareNumbers(value) > 0;
      case LESS_THAN -> compareNumbers(value) < 0;
    };
  }

  private int compareNumbers(@Nullable String value) {
    try {
      return value == null || values.size() != 1
          ? 0
          : Long.compare(Long.parseLong(value), Long.parseLong(values.getFirst()));
    } catch (NumberFormatException _) {
      return 0;
    }
  }

  @Override
  public String toString() {
    String all = String.join(",", values);
    return switch (operator) {
      case IN -> values.size() == 1 ? key + "=" + all : key + " in (" + all + ")";
      case NOT_IN -> values.size() == 1 ? key + "!=" + all : key + " notin (" + all + ")";
      case EXISTS -> key;
      case DOES_NOT_EXIST -> "!" + key;
      case GREATER_THAN -> key + ">" + all;
      case LESS_THAN -> key + "<" + all;
    };
  }
}
