package kemudi.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import kemudi.model.lifecycle.ManualTimers;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GarbageLimitTest {
  /// Each look is the size of the heap, and what a collection would leave of it.
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      at rest                    | 40:40 41:40 79:40            | ''
      garbage, again and again   | 40:40 80:40 60:40 90:40      | 80 90
      a heap that really grows   | 40:40 80:80 150:150 160:160  | 80 160
      after another's collection | 100:100 40:40 80:40          | 80
      """)
  void collects(String name, String looks, String expected) {
    AtomicLong heap = new AtomicLong();
    AtomicLong live = new AtomicLong();
    List<String> collected = new ArrayList<>();
    GarbageLimit limit =
        new GarbageLimit(
            new ManualTimers(),
            heap::get,
            () -> collected.add(Long.toString(heap.getAndSet(live.get()))));

    for (String look : looks.split(" ", -1)) {
      String[] sizes = look.split(":", -1);
      heap.set(Long.parseLong(sizes[0]));
      live.set(Long.parseLong(sizes[1]));
      limit.look();
    }

    assertThat(String.join(" ", collected)).as(name).isEqualTo(expected);
  }
}
