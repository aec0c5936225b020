package kemudi.node.network.nft;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.node.network.nft.Item.Chain;
import kemudi.node.network.nft.Item.Element;
import kemudi.node.network.nft.Item.Lookup;
import kemudi.node.network.nft.Ledger.Change;

/// Turns items into input for `nft -f`, which the kernel takes whole or not at all.
public final class Script {
  static final String TABLE_NAME = "kemudi";
  static final String TABLE = "ip " + TABLE_NAME;

  /// Deletes the table whether or not it is there.
  static final String REMOVAL = "add table " + TABLE + "\ndelete table " + TABLE + "\n";

  private static final Pattern LISTED =
      Pattern.compile("^\t(chain|set|map) (\\S+) \\{", Pattern.MULTILINE);

  private final StringBuilder text = new StringBuilder();

  private Script() {}

  /// Makes the table anew, whatever it held.
  public static String replacing(Ruleset wanted) {
    Script script = new Script();
    script.text.append(REMOVAL).append("add table " + TABLE + "\n");
    script.apply(List.of(), wanted.items());
    return script.text.toString();
  }

  /// Rewrites the table that `nft --terse list table` described, keeping what packets have put in
  /// its dynamic sets, so that clients stay with their backends.
  static String adopting(String listing, Ruleset wanted) {
    Map<String, Item> byId = new HashMap<>();
    wanted.items().forEach(item -> byId.put(item.id(), item));
    Script script = new Script();
    script.text.append("add table " + TABLE + "\nflush table " + TABLE + "\n");
    List<Item> stale = new ArrayList<>();
    for (Matcher listed = LISTED.matcher(listing); listed.find(); ) {
      String name = listed.group(2);
      Item present =
          switch (listed.group(1)) {
            case "chain" -> new Chain(name, "", List.of());
            case "set" -> Lookup.set(name, "");
            default -> Lookup.map(name, "");
          };
      Item kept = byId.get(present.id());
      if (present instanceof Lookup lookup && !(kept instanceof Lookup same && same.isDynamic())) {
        script.line("flush " + lookup.kind().word(), name, "");
      }
      if (kept == null) {
        stale.add(present);
      }
    }
    script.apply(stale, wanted.items());
    return script.text.toString();
  }

  static String of(List<Change> changes) {
    Script script = new Script();
    script.apply(
        changes.stream().flatMap(change -> Stream.ofNullable(change.before())).toList(),
        changes.stream().flatMap(change -> Stream.ofNullable(change.after())).toList());
    return script.text.toString();
  }

  /// A name is declared before anything refers to it, and deleted after the last reference.
  private void apply(List<Item> old, List<Item> fresh) {
    only(Lookup.class, fresh)
        .forEach(
            lookup ->
                line(
                    "add " + lookup.kind().word(),
                    lookup.name(),
                    "{ " + lookup.definition() + "; }"));
    only(Chain.class, fresh)
        .forEach(
            chain ->
                line(
                    "add chain",
                    chain.name(),
                    chain.hook().isEmpty() ? "" : "{ type " + chain.hook() + "; policy accept; }"));
    only(Chain.class, old).forEach(chain -> line("flush chain", chain.name(), ""));
    elements("delete element", old, Element::key);
    only(Chain.class, fresh)
        .forEach(chain -> chain.rules().forEach(rule -> line("add rule", chain.name(), rule)));
    elements(
        "add element",
        fresh,
        element ->
            element.value().isEmpty() ? element.key() : element.key() + " : " + element.value());

    Set<String> staying = fresh.stream().map(Item::id).collect(Collectors.toSet());
    List<Item> gone = old.stream().filter(item -> !staying.contains(item.id())).toList();
    only(Lookup.class, gone)
        .forEach(lookup -> line("delete " + lookup.kind().word(), lookup.name(), ""));
    only(Chain.class, gone).forEach(chain -> line("delete chain", chain.name(), ""));
  }

  private void elements(String command, List<Item> items, Function<Element, String> form) {
    only(Element.class, items)
        .collect(
            Collectors.groupingBy(
                Element::lookup, TreeMap::new, Collectors.mapping(form, joining(", ", "{ ", " }"))))
        .forEach((lookup, elements) -> line(command, lookup, elements));
  }

  private void line(String command, String name, String rest) {
    text.append(String.join(" ", command, TABLE, name, rest).strip()).append('\n');
  }

  private static <T extends Item> Stream<T> only(Class<T> kind, List<Item> items) {
    return items.stream().filter(kind::isInstance).map(kind::cast);
  }
}
