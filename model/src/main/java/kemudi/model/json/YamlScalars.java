package kemudi.model.json;

import java.math.BigInteger;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Gives unquoted YAML scalars the types that Kubernetes' tools give them, which are YAML 1.1's:
/// `0644` is octal and `yes` is true. Dates stay text.
final class YamlScalars {
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");
  private static final Set<String> TRUES =
      Set.of("y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON");
  private static final Set<String> FALSES =
      Set.of("n", "N", "no", "No", "NO", "false", "False", "FALSE", "off", "Off", "OFF");
  private static final Pattern INTEGER =
      Pattern.compile("([-+]?)(?:0[xX]([0-9a-fA-F]+)|0[bB]([01]+)|0[oO]?([0-7]+)|(0|[1-9][0-9]*))");
  private static final Pattern REAL =
      Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]+)?");
  private static final int[] RADIX_OF_GROUP = {0, 0, 16, 2, 8, 10};
  private static final int LONGEST_NUMBER = 400;

  private YamlScalars() {}

  static Json resolve(String text) {
    if (NULLS.contains(text)) {
      return JsonNull.NULL;
    }
    if (TRUES.contains(text) || FALSES.contains(text)) {
      return Json.of(TRUES.contains(text));
    }
    boolean numeric =
        "+-.0123456789".indexOf(text.charAt(0)) >= 0 && text.length() <= LONGEST_NUMBER;
    Json number = numeric ? number(text.replace("_", "")) : null;
    return number == null ? Json.of(text) : number;
  }

  private static @Nullable Json number(String digits) {
    Matcher integer = INTEGER.matcher(digits);
    if (integer.matches()) {
      for (int group = 2; group < RADIX_OF_GROUP.length; group++) {
        if (integer.group(group) != null) {
          BigInteger value =
              new BigInteger(integer.group(1) + integer.group(group), RADIX_OF_GROUP[group]);
          return value.bitLength() < Long.SIZE
              ? Json.of(value.longValue())
              : finite(value.doubleValue());
        }
      }
    }
    return REAL.matcher(digits).matches() ? finite(Double.parseDouble(digits)) : null;
  }

  private static @Nullable Json finite(double value) {
    return Double.isFinite(value) ? new JsonNumber(value) : null;
  }
}
