package kemudi.node.network.nft;

import java.util.List;
import java.util.Locale;

/// One thing in the table.
public sealed interface Item {
  /// What the kernel knows it by: the table holds one item for each.
  String id();

  /// A named set or map, with a definition such as `type ipv4_addr`.
  record Lookup(Kind kind, String name, String definition) implements Item {
    /// The two kinds, and the word that nft has for each.
    public enum Kind {
      SET,
      MAP;

      String word() {
        return name().toLowerCase(Locale.ROOT);
      }
    }

    public static Lookup set(String name, String definition) {
      return new Lookup(Kind.SET, name, definition);
    }

    public static Lookup map(String name, String definition) {
      return new Lookup(Kind.MAP, name, definition);
    }

    /// Whether packets fill it, so that its elements are not ours to state.
    boolean isDynamic() {
      return definition.contains("dynamic");
    }

    @Override
    public String id() {
      return "@" + name;
    }
  }

  /// A chain. `hook` is empty, or says where packets enter it: `filter hook input priority 0`.
  record Chain(String name, String hook, List<String> rules) implements Item {
    @Override
    public String id() {
      return name;
    }
  }

  /// An element of a map, or with an empty value, of a set.
  record Element(String lookup, String key, String value) implements Item {
    @Override
    public String id() {
      return "@" + lookup + " " + key;
    }
  }
}
