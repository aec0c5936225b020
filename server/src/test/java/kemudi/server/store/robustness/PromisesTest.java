package kemudi.server.store.robustness;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import kemudi.server.store.robustness.Event.Expired;
import kemudi.server.store.robustness.Event.Read;
import kemudi.server.store.robustness.Event.Refused;
import kemudi.server.store.robustness.Event.Revision;
import kemudi.server.store.robustness.Event.Saw;
import kemudi.server.store.robustness.Event.Watched;
import kemudi.server.store.robustness.Event.Write;
import kemudi.server.store.robustness.Event.Wrote;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// The checker must find each fault that it is there for, and allow what a store may do.
class PromisesTest {
  record Row(String name, String broken, List<Event> history) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final Revision A = new Revision(2, "k", "a");
  private static final Revision B = new Revision(3, "k", "b");

  /// Goes on after "a" was written and acknowledged.
  private static Row row(String name, String broken, Event... events) {
    return new Row(
        name,
        broken,
        Stream.concat(Stream.of(write("", "a"), new Wrote("a", 2)), Stream.of(events)).toList());
  }

  private static Write write(String expected, String value) {
    return new Write(value, "k", expected, value);
  }

  private static Read read(String id) {
    return new Read(id, "k");
  }

  private static Watched watched(long since, long until, Revision... changes) {
    return new Watched(0, since, until, List.of(changes));
  }

  static List<Row> rows() {
    Write b = write("a", "b");
    Wrote wroteB = new Wrote("b", 3);
    return List.of(
        row(
            "a read during a write sees the old value",
            "",
            b,
            read("r"),
            wroteB,
            new Saw("r", "a", 2)),
        row(
            "a read during a write sees the new value",
            "",
            read("r"),
            b,
            new Saw("r", "b", 3),
            wroteB),
        row("an unanswered write never happens", "", b, read("r"), new Saw("r", "a", 2)),
        row(
            "an unanswered write happens late",
            "",
            b,
            read("r"),
            new Saw("r", "a", 2),
            read("s"),
            new Saw("s", "b", 3)),
        row("one of two racing writes wins", "", b, write("a", "c"), new Refused("c"), wroteB),
        row("a watch resumes", "", b, wroteB, watched(1, 2, A), watched(2, 3, B)),
        row("a watch expires long after", "", b, new Wrote("b", 50), new Expired(0, 2)),
        row("an acknowledged write is lost", "not linearizable", read("r"), new Saw("r", "", 0)),
        row("a read is stale", "not linearizable", b, wroteB, read("r"), new Saw("r", "a", 2)),
        row(
            "a write that was seen is undone",
            "not linearizable",
            b,
            read("r"),
            new Saw("r", "b", 3),
            read("s"),
            new Saw("s", "a", 2)),
        row(
            "both racing writes win",
            "not linearizable",
            b,
            write("a", "c"),
            wroteB,
            new Wrote("c", 4)),
        row("a write is refused for no reason", "not linearizable", b, new Refused("b")),
        row("a later write gets an earlier revision", "revisions went back", b, new Wrote("b", 1)),
        row(
            "a watcher sees what a crash takes back",
            "one revision with two",
            b,
            watched(2, 3, B),
            write("a", "c"),
            read("r"),
            new Saw("r", "c", 3)),
        row(
            "a watcher sees a refused write",
            "a change that no write",
            write("x", "b"),
            new Refused("b"),
            watched(2, 3, B)),
        row(
            "a write takes effect twice",
            "a change that no write",
            watched(1, 3, A, new Revision(3, "k", "a"))),
        row("a watch skips a change", "a gap", b, wroteB, watched(1, 3, B)),
        row("a watch moves past a change", "a gap", b, watched(2, 3), wroteB),
        row("a watch repeats a change", "repeated", b, wroteB, watched(2, 3, A, B)),
        row(
            "a watch swaps two changes",
            "repeated or out of order",
            b,
            wroteB,
            watched(1, 3, B, A)),
        row("a watch expires at once", "not resumable", new Expired(0, 1)));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void judges(Row row) {
    List<String> broken = Promises.broken(row.history(), 10);
    if (row.broken().isEmpty()) {
      assertThat(broken).isEmpty();
    } else {
      assertThat(broken).isNotEmpty().allMatch(each -> each.startsWith(row.broken()));
    }
  }
}
