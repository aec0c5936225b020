package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import kemudi.model.lifecycle.ManualTimers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryReturnTest {
  /// Each look is the milliseconds of CPU since the last, and the size of the heap.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      at rest                     | 100:40 100:40 100:50 100:50           | ''
      the start is no burst       | 9000:40 100:50 100:50                 | ''
      once, when a burst is over  | 100:40 5000:90 5000:90 100:90 100:60  | 3
      a burst that took no memory | 100:40 5000:40 100:40                 | ''
      again, when it is all gone  | 100:40 5000:90 100:90 3000:70 100:70  | 2 4
      """)
  void collects(String name, String looks, String expected) {
    AtomicReference<MemoryReturn.Usage> usage =
        new AtomicReference<>(new MemoryReturn.Usage(Duration.ZERO, 0));
    List<String> collected = new ArrayList<>();
    AtomicInteger turn = new AtomicInteger();
    MemoryReturn memory =
        new MemoryReturn(new ManualTimers(), usage::get, () -> collected.add(turn.toString()));

    for (String look : looks.split(" ", -1)) {
      String[] parts = look.split(":", -1);
      usage.set(
          new MemoryReturn.Usage(
              usage.get().cpu().plusMillis(Long.parseLong(parts[0])), Long.parseLong(parts[1])));
      memory.look();
      turn.incrementAndGet();
    }

    assertThat(String.join(" ", collected)).as(name).isEqualTo(expected);
  }
}
