package kemudi.node.network.nat;

import java.util.Locale;

/// A transport protocol. `toString` gives the word that nft and conntrack have for it.
public enum Protocol {
  TCP,
  UDP,
  SCTP;

  /// Reads the API's word, where none means TCP.
  public static Protocol named(String name) {
    return name.isEmpty() ? TCP : valueOf(name);
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
