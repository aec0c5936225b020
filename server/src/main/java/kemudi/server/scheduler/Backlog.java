package kemudi.server.scheduler;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import kemudi.server.scheduler.decide.Tenant;

/// The pods that have no node yet. Each is either due for a try, or parked until something changes.
/// Its one user guards it with a lock.
final class Backlog {
  private record Entry(Tenant tenant, long arrival) {}

  private final Map<String, Entry> entries = new HashMap<>();
  private final TreeSet<Entry> due =
      new TreeSet<>(
          Comparator.comparingInt((Entry entry) -> entry.tenant().priority())
              .reversed()
              .thenComparingLong(Entry::arrival));
  private final Set<String> sociable = new HashSet<>();
  private final Set<String> parked = new HashSet<>();
  private final Map<String, String> nominations = new HashMap<>();
  private long arrivals;

  /// Adds a pod, or a new version of one, and makes it due.
  void add(Tenant tenant) {
    Entry before = entries.get(tenant.uid());
    Entry entry = new Entry(tenant, before == null ? arrivals++ : before.arrival());
    entries.put(tenant.uid(), entry);
    due.remove(entry);
    due.add(entry);
    parked.remove(tenant.uid());
    if (tenant.dependsOnOthers()) {
      sociable.add(tenant.uid());
    }
    if (before == null) {
      nominate(tenant.uid(), tenant.pod().status().nominatedNodeName());
    }
  }

  /// Removes a pod, and returns whether room was being held for it.
  boolean remove(String uid) {
    Optional.ofNullable(entries.remove(uid)).ifPresent(due::remove);
    sociable.remove(uid);
    parked.remove(uid);
    return nominations.remove(uid) != null;
  }

  /// The most important pod that is due, which is parked from now on.
  Optional<Tenant> take() {
    Optional<Tenant> next = Optional.ofNullable(due.pollFirst()).map(Entry::tenant);
    next.ifPresent(tenant -> parked.add(tenant.uid()));
    return next;
  }

  boolean hasDue() {
    return !due.isEmpty();
  }

  void wakeAll() {
    List.copyOf(parked).forEach(this::wake);
  }

  /// Wakes the pods that another pod's arrival can help.
  void wakeSociable() {
    sociable.forEach(this::wake);
  }

  String nomination(String uid) {
    return nominations.getOrDefault(uid, "");
  }

  /// Holds room for a pod on a node, or with "" on none.
  void nominate(String uid, String node) {
    if (node.isEmpty()) {
      nominations.remove(uid);
    } else {
      nominations.put(uid, node);
    }
  }

  Map<String, List<Tenant>> nomineesByNode() {
    Map<String, List<Tenant>> nominees = new HashMap<>();
    nominations.forEach(
        (uid, node) ->
            nominees
                .computeIfAbsent(node, _ -> new ArrayList<>())
                .add(requireNonNull(entries.get(uid)).tenant()));
    return nominees;
  }

  private void wake(String uid) {
    if (parked.remove(uid)) {
      due.add(requireNonNull(entries.get(uid)));
    }
  }
}
