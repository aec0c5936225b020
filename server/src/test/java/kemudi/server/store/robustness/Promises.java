package kemudi.server.store.robustness;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import kemudi.server.store.robustness.Event.Begin;
import kemudi.server.store.robustness.Event.Expired;
import kemudi.server.store.robustness.Event.Opening;
import kemudi.server.store.robustness.Event.Refused;
import kemudi.server.store.robustness.Event.Revision;
import kemudi.server.store.robustness.Event.Saw;
import kemudi.server.store.robustness.Event.Watched;
import kemudi.server.store.robustness.Event.Write;
import kemudi.server.store.robustness.Event.Wrote;

/// Checks a history once for each promise of a store, and names those that it breaks.
final class Promises {
  private final List<String> broken = new ArrayList<>();
  private final Map<String, Begin> begun = new HashMap<>();

  /// Every revision that anyone heard of.
  private final NavigableMap<Long, Revision> log = new TreeMap<>();

  private Promises() {}

  /// Takes the number of revisions for which a watch must stay resumable.
  static List<String> broken(List<Event> history, int remembered) {
    Promises promises = new Promises();
    Linearizability.violation(history).ifPresent(promises.broken::add);
    promises.checkRevisions(history, remembered);
    promises.checkValues(history);
    history.stream()
        .filter(Watched.class::isInstance)
        .map(Watched.class::cast)
        .forEach(promises::checkWatch);
    return promises.broken.stream().limit(10).toList();
  }

  private void checkRevisions(List<Event> history, int remembered) {
    Map<String, Long> latestAtBegin = new HashMap<>();
    for (Event event : history) {
      switch (event) {
        case Begin begin -> {
          begun.put(begin.id(), begin);
          latestAtBegin.put(begin.id(), latest());
        }
        case Wrote(String id, long revision) -> {
          Write write = (Write) begun.get(id);
          require(revision > latestAtBegin.get(id), "revisions went back", event);
          hear(new Revision(revision, write.key(), write.value()));
        }
        case Saw(String id, String value, long revision) -> {
          if (!value.equals(Event.ABSENT)) {
            hear(new Revision(revision, begun.get(id).key(), value));
          }
        }
        case Watched watched -> watched.changes().forEach(this::hear);
        case Expired expired ->
            require(latest() - expired.since() >= remembered, "not resumable", event);
        case Refused _, Opening _ -> {}
      }
    }
  }

  private long latest() {
    return log.isEmpty() ? 0 : log.lastKey();
  }

  private void hear(Revision revision) {
    Revision known = log.putIfAbsent(revision.number(), revision);
    if (known != null && !known.equals(revision)) {
      broken.add("one revision with two contents: " + known + " and " + revision);
    }
  }

  private void checkValues(List<Event> history) {
    Map<String, Begin> allowed = new HashMap<>(begun);
    history.stream()
        .filter(Refused.class::isInstance)
        .forEach(refused -> allowed.remove(((Refused) refused).id()));
    Set<List<String>> unused = new HashSet<>();
    for (Begin begin : allowed.values()) {
      if (begin instanceof Write write) {
        unused.add(List.of(write.key(), write.value()));
      }
    }
    for (Revision revision : log.values()) {
      List<String> pair = List.of(revision.key(), revision.value());
      require(
          revision.value().equals(Event.ABSENT) ? unused.contains(pair) : unused.remove(pair),
          "a change that no write made",
          revision);
    }
  }

  private void checkWatch(Watched watched) {
    long position = watched.since();
    for (Revision change : watched.changes()) {
      require(
          change.number() > position && change.number() <= watched.until(),
          "repeated or out of order",
          watched);
      position = change.number();
    }
    require(watched.until() >= watched.since(), "repeated or out of order", watched);
    if (watched.until() >= watched.since()) {
      Set<Long> told = watched.changes().stream().map(Revision::number).collect(Collectors.toSet());
      require(
          told.containsAll(log.subMap(watched.since(), false, watched.until(), true).keySet()),
          "a gap",
          watched);
    }
  }

  private void require(boolean kept, String promise, Object evidence) {
    if (!kept) {
      broken.add(promise + ": " + evidence);
    }
  }
}
