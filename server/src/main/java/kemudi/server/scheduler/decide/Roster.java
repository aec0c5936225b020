package kemudi.server.scheduler.decide;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// Every node with its pods, indexed so that a decision visits only the nodes that bear on it. It
/// is kept from one decision to the next, and must not change during one.
public final class Roster {
  private final List<Host> inOrder = new ArrayList<>();
  private final Map<String, Host> byName = new HashMap<>();
  private final Map<Mark, Set<String>> namesByMark = new HashMap<>();

  /// For each label's key, how many nodes have each of its values.
  private final Map<String, Map<String, Integer>> domains = new HashMap<>();

  public static Roster of(List<Host> hosts) {
    Roster roster = new Roster();
    hosts.forEach(roster::put);
    return roster;
  }

  /// Adds a host, or replaces the one of its name.
  public void put(Host host) {
    Host before = byName.put(host.name(), host);
    int place = placeOf(host);
    if (before == null) {
      inOrder.add(-place - 1, host);
    } else {
      inOrder.set(place, host);
      unindex(before);
    }
    Mark.allOf(host)
        .forEach(mark -> namesByMark.computeIfAbsent(mark, _ -> new HashSet<>()).add(host.name()));
    countDomains(host, 1);
  }

  public void remove(String name) {
    Host gone = byName.remove(name);
    if (gone != null) {
      inOrder.remove(placeOf(gone));
      unindex(gone);
    }
  }

  private int placeOf(Host host) {
    return Collections.binarySearch(inOrder, host, Comparator.comparing(Host::name));
  }

  private void unindex(Host host) {
    for (Mark mark : Mark.allOf(host)) {
      namesByMark.computeIfPresent(
          mark, (_, names) -> names.remove(host.name()) && names.isEmpty() ? null : names);
    }
    countDomains(host, -1);
  }

  private void countDomains(Host host, int step) {
    host.node()
        .labels()
        .forEach(
            (key, value) -> {
              Map<String, Integer> values = domains.computeIfAbsent(key, _ -> new HashMap<>());
              values.merge(value, step, (count, more) -> count + more == 0 ? null : count + more);
              if (values.isEmpty()) {
                domains.remove(key);
              }
            });
  }

  List<Host> hosts() {
    return Collections.unmodifiableList(inOrder);
  }

  Optional<Host> find(String name) {
    return Optional.ofNullable(byName.get(name));
  }

  Set<String> namesWith(Mark mark) {
    return namesByMark.getOrDefault(mark, Set.of());
  }

  int domainCount(String topologyKey) {
    return domains.getOrDefault(topologyKey, Map.of()).size();
  }
}
