package kemudi.server.cel.library;

import java.time.LocalDate;
import java.time.format.DateTimeParseException;
import java.util.stream.IntStream;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;
import kemudi.model.value.NameRule;

/// The values of OpenAPI's `format` that Kubernetes checks. Any other accepts every text.
public final class StringFormats {
  private static final String BYTE = "(0|[1-9]\\d?|1\\d\\d|2[0-4]\\d|25[0-5])";
  private static final String LABEL =
      "[a-zA-Z0-9\\pS\\pL]([a-zA-Z0-9\\pS\\pL-]{0,61}[a-zA-Z0-9\\pS\\pL])?";

  private StringFormats() {}

  public static boolean accepts(String format, String text) {
    return switch (format.replace("-", "")) {
      case "bsonobjectid" -> is(text, "[0-9a-fA-F]{24}");
      case "uri" -> Url.isValid(text);
      case "email" -> is(text, "([^<>@]*<)?[^\\s<>@(),:;]+@[^\\s<>@(),:;]+>?");
      case "hostname" ->
          text.length() <= 255 && is(text, LABEL + "|(" + LABEL + "\\.)+[a-zA-Z\\pL]{2,63}");
      case "ipv4" ->
          text.contains(".") && IpAddress.tryParse(withoutLeadingZeros(text)).isPresent();
      case "ipv6" -> text.contains(":") && IpAddress.tryParse(text).isPresent();
      case "cidr" -> Cidr.tryParse(withoutLeadingZeros(text)).isPresent();
      case "mac" ->
          is(
              text,
              "(?i)[0-9a-f]{2}(([:-][0-9a-f]{2}){5}|([:-][0-9a-f]{2}){7}|([:-][0-9a-f]{2}){19})|[0-9a-f]{4}((\\.[0-9a-f]{4}){2,3}|(\\.[0-9a-f]{4}){9})");
      case "uuid" -> isUuid(text, "0-9a-f", "0-9a-f");
      case "uuid3" -> isUuid(text, "3", "0-9a-f");
      case "uuid4" -> isUuid(text, "4", "89ab");
      case "uuid5" -> isUuid(text, "5", "89ab");
      case "isbn" -> isIsbn10(text) || isIsbn13(text);
      case "isbn10" -> isIsbn10(text);
      case "isbn13" -> isIsbn13(text);
      case "creditcard" -> isCardNumber(text.replaceAll("\\D", ""));
      case "ssn" -> is(text, "\\d{3}[- ]\\d{2}[- ]\\d{4}");
      case "hexcolor" -> is(text, "#?([0-9a-fA-F]{3}|[0-9a-fA-F]{6})");
      case "rgbcolor" -> is(text, "rgb\\(\\s*" + BYTE + "\\s*(,\\s*" + BYTE + "\\s*){2}\\)");
      case "byte" -> text.length() % 4 == 0 && is(text, "[A-Za-z0-9+/]+={0,2}");
      case "date" -> isDate(text);
      case "datetime" ->
          is(text, "(?i).{10}t([01]\\d|2[0-3]):[0-5]\\d:[0-5]\\d(\\.\\d+)?(z|[+-]\\d\\d:\\d\\d)")
              && isDate(text.substring(0, 10));
      case "duration" -> Durations.parseLoosely(text).isPresent();
      case "k8sshortname" -> NameRule.DNS_LABEL.accepts(text);
      case "k8slongname" -> NameRule.DNS_SUBDOMAIN.accepts(text);
      default -> true;
    };
  }

  private static boolean is(String text, String pattern) {
    return Patterns.compile(pattern).matches(text);
  }

  private static String withoutLeadingZeros(String text) {
    return text.contains(":") ? text : text.replaceAll("(?<!\\d)0+(?=\\d)", "");
  }

  private static boolean isUuid(String text, String version, String variant) {
    return is(
        text,
        "(?i)[0-9a-f]{8}-?[0-9a-f]{4}-?["
            + version
            + "][0-9a-f]{3}-?["
            + variant
            + "][0-9a-f]{3}-?[0-9a-f]{12}");
  }

  private static boolean isDate(String text) {
    try {
      return text.length() == 10 && LocalDate.parse(text).getYear() >= 0;
    } catch (DateTimeParseException _) {
      return false;
    }
  }

  private static boolean isIsbn10(String text) {
    String digits = text.replaceAll("[\\s-]", "");
    return is(digits, "\\d{9}[\\dX]")
        && IntStream.range(0, 10).map(i -> (i + 1) * Math.min(10, digits.charAt(i) - '0')).sum()
                % 11
            == 0;
  }

  private static boolean isIsbn13(String text) {
    String digits = text.replaceAll("[\\s-]", "");
    return is(digits, "\\d{13}")
        && IntStream.range(0, 13).map(i -> (1 + 2 * (i % 2)) * (digits.charAt(i) - '0')).sum() % 10
            == 0;
  }

  /// Luhn's check.
  private static boolean isCardNumber(String digits) {
    int sum = 0;
    for (int i = 0; i < digits.length(); i++) {
      int value = (digits.charAt(digits.length() - 1 - i) - '0') * (1 + i % 2);
      sum += value / 10 + value % 10;
    }
    return digits.length() >= 13 && digits.length() <= 16 && sum % 10 == 0;
  }
}
