package kemudi.server.store.robustness;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.server.store.robustness.Event.Begin;
import kemudi.server.store.robustness.Event.End;
import kemudi.server.store.robustness.Event.Read;
import kemudi.server.store.robustness.Event.Refused;
import kemudi.server.store.robustness.Event.Saw;
import kemudi.server.store.robustness.Event.Write;

/// Checks that each key behaves as one register, on which every operation takes effect at one
/// moment between its beginning and its end.
///
/// It keeps every state that the history so far allows. When an operation ends, any of those still
/// open may be placed before it; a state from which no order explains its outcome is dropped.
final class Linearizability {
  /// A value, and the open operations that have already taken effect.
  private record State(String value, Set<String> placed) {
    State after(String id, String next) {
      Set<String> more = new HashSet<>(placed);
      more.add(id);
      return new State(next, more);
    }

    State without(String id) {
      Set<String> rest = new HashSet<>(placed);
      rest.remove(id);
      return new State(value, rest);
    }
  }

  private final Map<String, End> ends = new HashMap<>();
  private final Map<String, Begin> open = new HashMap<>();
  private final Map<String, Set<State>> states = new HashMap<>();

  private Linearizability() {}

  /// The first operation that no order explains.
  static Optional<String> violation(List<Event> history) {
    return new Linearizability().check(history);
  }

  private Optional<String> check(List<Event> history) {
    for (Event event : history) {
      if (event instanceof End end) {
        ends.put(end.id(), end);
      }
    }
    for (Event event : history) {
      if (event instanceof Begin begin
          && (begin instanceof Write || ends.containsKey(begin.id()))) {
        open.put(begin.id(), begin);
      } else if (event instanceof End end) {
        Begin begin = open.get(end.id());
        Set<State> before =
            states.getOrDefault(begin.key(), Set.of(new State(Event.ABSENT, Set.of())));
        Set<State> after = explaining(begin, before);
        if (after.isEmpty()) {
          return Optional.of(
              "not linearizable: " + begin + " ended as " + end + " after " + before);
        }
        states.put(begin.key(), after);
        open.remove(end.id());
      }
    }
    return Optional.empty();
  }

  private Set<State> explaining(Begin ending, Set<State> from) {
    Set<State> found = new HashSet<>();
    Set<State> visited = new HashSet<>(from);
    Deque<State> pending = new ArrayDeque<>(from);
    while (!pending.isEmpty()) {
      State state = pending.remove();
      if (state.placed().contains(ending.id())) {
        found.add(state.without(ending.id()));
        continue;
      }
      for (Begin other : open.values()) {
        if (other.key().equals(ending.key()) && !state.placed().contains(other.id())) {
          effect(other, state.value())
              .map(next -> state.after(other.id(), next))
              .filter(visited::add)
              .ifPresent(pending::add);
        }
      }
    }
    return found;
  }

  /// The value after an operation, if it could have had its outcome on this one.
  private Optional<String> effect(Begin operation, String value) {
    End end = ends.get(operation.id());
    return switch (operation) {
      case Read _ -> Optional.of(value).filter(((Saw) end).value()::equals);
      case Write write when end instanceof Refused ->
          Optional.of(value).filter(now -> !now.equals(write.expected()));
      case Write write -> Optional.of(write.value()).filter(_ -> value.equals(write.expected()));
    };
  }
}
