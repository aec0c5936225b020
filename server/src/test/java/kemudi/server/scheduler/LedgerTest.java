package kemudi.server.scheduler;

import static kemudi.server.controllers.Samples.cpu;
import static kemudi.server.controllers.Samples.node;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.Samples.running;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.server.scheduler.decide.Decision;
import kemudi.server.scheduler.decide.Storage;
import org.junit.jupiter.api.Test;

class LedgerTest {
  private final Ledger ledger = new Ledger(_ -> Map.of(), _ -> List.of(), Storage.NONE);

  @Test
  void decidesByPriorityAndThenByArrival() {
    List.of(arrival("first", ""), arrival("second", ""), arrival("urgent", "priority: 5"))
        .forEach(pod -> ledger.podChanged(null, pod));
    assertThat(drain()).containsExactly("urgent waits", "first waits", "second waits");
  }

  @Test
  void aFailedBindingGivesItsRoomBack() {
    ledger.nodeChanged(null, node("a"));
    List.of(arrival("first", cpu("2")), arrival("second", cpu("2")))
        .forEach(pod -> ledger.podChanged(null, pod));
    assertThat(drain()).containsExactly("first a", "second waits");

    ledger.unassume("first");
    assertThat(drain()).containsExactly("second a");
  }

  @Test
  void aChangeThatCannotHelpWakesNobody() {
    Pod resident = arrival("resident", "nodeName: a, " + cpu("2"));
    ledger.nodeChanged(null, node("a"));
    ledger.podChanged(null, resident);
    ledger.podChanged(null, arrival("waiting", cpu("1")));
    assertThat(drain()).containsExactly("waiting waits");

    ledger.podChanged(resident, running(resident, "10.244.0.1", Instant.EPOCH));
    ledger.podChanged(null, arrival("newcomer", "nodeName: a"));
    ledger.nodeChanged(
        node("a"), node("a").editMetadata(metadata -> metadata.putInAnnotations("note", "new")));
    assertThat(drain()).isEmpty();
  }

  private static Pod arrival(String name, String spec) {
    return pod(name, "web", spec).editMetadata(metadata -> metadata.withUid(name));
  }

  private List<String> drain() {
    return Stream.generate(ledger::decideNext)
        .takeWhile(Optional::isPresent)
        .flatMap(Optional::stream)
        .map(
            outcome ->
                outcome.pod().name()
                    + " "
                    + (outcome.decision() instanceof Decision.Bind(String node) ? node : "waits"))
        .toList();
  }
}
