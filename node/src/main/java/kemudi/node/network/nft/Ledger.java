package kemudi.node.network.nft;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// What every owner wants, and how that differs from what the kernel was last given.
public final class Ledger {
  /// One item's step from the kernel's state to the wanted one. Null means absent.
  record Change(@Nullable Item before, @Nullable Item after) {}

  private final Map<Object, Ruleset> owners = new HashMap<>();

  /// For each id, how many owners want each version of it. The one that was wanted first wins.
  private final Map<String, LinkedHashMap<Item, Integer>> wanted = new LinkedHashMap<>();

  /// For each id that was touched since the last commit, what the kernel has.
  private final Map<String, Optional<Item>> touched = new LinkedHashMap<>();

  /// Replaces what an owner wants. An owner is any value that equals no other owner.
  public void put(Object owner, Ruleset rules) {
    Ruleset before = rules.items().isEmpty() ? owners.remove(owner) : owners.put(owner, rules);
    rules.items().forEach(item -> count(item, 1));
    requireNonNullElse(before, Ruleset.EMPTY).items().forEach(item -> count(item, -1));
  }

  private void count(Item item, int step) {
    String id = item.id();
    touched.computeIfAbsent(id, this::winner);
    var versions = wanted.computeIfAbsent(id, _ -> LinkedHashMap.newLinkedHashMap(1));
    versions.merge(item, step, (count, more) -> count + more == 0 ? null : count + more);
    if (versions.isEmpty()) {
      wanted.remove(id);
    }
  }

  private Optional<Item> winner(String id) {
    return Optional.ofNullable(wanted.get(id)).map(versions -> versions.firstEntry().getKey());
  }

  /// The changes since the last call.
  List<Change> takeChanges() {
    List<Change> changes = new ArrayList<>();
    touched.forEach(
        (id, before) -> {
          Optional<Item> after = winner(id);
          if (!after.equals(before)) {
            changes.add(new Change(before.orElse(null), after.orElse(null)));
          }
        });
    touched.clear();
    return changes;
  }

  /// The whole table.
  public Ruleset whole() {
    return new Ruleset(
        wanted.values().stream().map(versions -> versions.firstEntry().getKey()).toList());
  }
}
