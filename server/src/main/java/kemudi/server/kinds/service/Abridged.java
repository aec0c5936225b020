package kemudi.server.kinds.service;

import static java.util.stream.Collectors.joining;

import java.util.List;

/// A list as a table's cell shows it: the first three items, and how many more there are.
final class Abridged {
  private static final int SHOWN = 3;

  private Abridged() {}

  static String of(List<String> items, String ifEmpty) {
    String first = items.stream().limit(SHOWN).collect(joining(","));
    return items.isEmpty()
        ? ifEmpty
        : items.size() <= SHOWN ? first : first + " + " + (items.size() - SHOWN) + " more...";
  }
}
