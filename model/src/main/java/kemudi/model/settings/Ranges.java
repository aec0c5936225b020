package kemudi.model.settings;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import kemudi.model.net.Cidr;
import kemudi.model.net.IpAddress;

/// The addresses that a setting lets through: any, or those in some ranges, which may be none.
public record Ranges(boolean any, List<Cidr> ranges) {
  private static final String ANY = "any";
  private static final String NONE = "none";
  private static final int MOST = 1000;

  static Ranges parse(String text) {
    String words = text.strip().toLowerCase(Locale.ROOT);
    if (words.isEmpty() || words.equals(ANY) || words.equals(NONE)) {
      return new Ranges(!words.equals(NONE), List.of());
    }
    List<String> items = List.of(words.split("\\s*,\\s*|\\s+", -1));
    if (items.size() > MOST) {
      throw new IllegalArgumentException("it has more than " + MOST + " ranges");
    }
    return new Ranges(false, items.stream().map(Ranges::range).distinct().toList());
  }

  private static Cidr range(String item) {
    return Cidr.tryParse(item)
        .or(() -> IpAddress.tryParse(item).map(Cidr::of))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\""
                        + item
                        + "\" is not an address or a range; write any, none, or a list such as 203.0.113.7,10.0.0.0/8"));
  }

  public boolean contains(IpAddress address) {
    return any || ranges.stream().anyMatch(range -> range.contains(address));
  }

  @Override
  public String toString() {
    return ranges.isEmpty()
        ? (any ? ANY : NONE)
        : ranges.stream().map(Cidr::toString).collect(Collectors.joining(","));
  }
}
