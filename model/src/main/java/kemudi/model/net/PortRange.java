package kemudi.model.net;

import static java.util.Objects.requireNonNullElse;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The ports from `first` to `last`, both included.
public record PortRange(int first, int last) {
  private static final Pattern FORM = Pattern.compile("\\s*(\\d{1,5})\\s*(?:-\\s*(\\d{1,5})\\s*)?");

  public static final PortRange ALL = new PortRange(1, 65535);

  public PortRange {
    if (first < 1 || last > 65535 || first > last) {
      throw new IllegalArgumentException(
          first + "-" + last + " is not a rising range within 1-65535");
    }
  }

  /// Reads `30000-32767` or a single port, or throws [IllegalArgumentException].
  public static PortRange parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a range of ports such as 30000-32767");
    }
    return new PortRange(
        Integer.parseInt(parts.group(1)),
        Integer.parseInt(requireNonNullElse(parts.group(2), parts.group(1))));
  }

  public int size() {
    return last - first + 1;
  }

  public boolean contains(int port) {
    return first <= port && port <= last;
  }

  @Override
  public String toString() {
    return first + "-" + last;
  }
}
