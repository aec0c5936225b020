package kemudi.node.network.nft;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.net.Cidr;
import kemudi.node.network.nft.Item.Chain;
import kemudi.node.network.nft.Item.Element;
import kemudi.node.network.nft.Item.Lookup;

/// All that one owner wants in the table. Several owners may want the same item.
public record Ruleset(List<Item> items) {
  public static final Ruleset EMPTY = new Ruleset(List.of());

  /// Writes values as the set that a rule matches against: `{ a, b }`.
  public static String anyOf(Collection<?> values) {
    return values.stream().map(Object::toString).distinct().collect(joining(", ", "{ ", " }"));
  }

  /// Matches an address field that is in none of these ranges. It is empty or ends with a space.
  public static String outside(String field, List<Cidr> ranges) {
    List<Cidr> widest = new ArrayList<>(); // a set may not hold ranges that overlap
    ranges.stream()
        .filter(range -> !range.network().isV6())
        .sorted(Comparator.comparing(Cidr::network).thenComparingInt(Cidr::prefix))
        .forEachOrdered(
            range -> {
              if (widest.isEmpty() || !widest.getLast().overlaps(range)) {
                widest.add(range);
              }
            });
    return widest.isEmpty() ? "" : field + " != " + anyOf(widest) + " ";
  }

  /// Collects items, each once, in the order that they come.
  public static final class Builder {
    private final Set<Item> items = new LinkedHashSet<>();

    public void declare(Lookup lookup) {
      items.add(lookup);
    }

    public void chain(String name, List<String> rules) {
      items.add(new Chain(name, "", List.copyOf(rules)));
    }

    public void hook(String name, String hook, String... rules) {
      items.add(new Chain(name, hook, List.of(rules)));
    }

    public void add(Lookup set, String key) {
      put(set, key, "");
    }

    public void put(Lookup map, String key, String value) {
      declare(map);
      items.add(new Element(map.name(), key, value));
    }

    public Ruleset build() {
      return new Ruleset(List.copyOf(items));
    }
  }
}
