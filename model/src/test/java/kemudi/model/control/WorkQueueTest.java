package kemudi.model.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import kemudi.model.client.ApiException;
import kemudi.model.lifecycle.ManualTimers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class WorkQueueTest {
  private final ManualTimers timers = new ManualTimers();
  @AutoClose private final WorkQueue<String> queue = new WorkQueue<>("test", timers);
  private final List<String> passes = new CopyOnWriteArrayList<>();

  private List<String> settled() {
    await().pollInterval(Duration.ofMillis(5)).until(queue::isIdle);
    return passes;
  }

  @Test
  void aCancelledDelayKeepsNoTimerAndTheKeyCanBeDelayedAgain() {
    queue.addAfter("a", Duration.ofSeconds(1));
    queue.cancelDelay("a");
    assertThat(timers.pending()).isZero();

    queue.addAfter("a", Duration.ofHours(1));
    assertThat(timers.pending()).isOne();
  }

  @Test
  void aKeyThatIsAddedTwiceWaitsOnce() {
    List.of("a", "b", "a").forEach(queue::add);
    queue.serve(
        1,
        key -> {
          passes.add(key);
          return Next.DONE;
        });
    assertThat(settled()).containsExactly("a", "b");
  }

  @Test
  void aKeyThatIsAddedDuringItsPassGetsAnotherAfterwards() {
    queue.serve(
        4,
        key -> {
          passes.add("begin");
          if (passes.size() == 1) {
            queue.add(key);
            queue.add(key);
          }
          passes.add("end");
          return Next.DONE;
        });
    queue.add("a");
    assertThat(settled()).containsExactly("begin", "end", "begin", "end");
  }

  @Test
  void aFailedPassIsRepeatedEverLater() {
    queue.serve(
        1,
        key -> {
          passes.add(key);
          throw ApiException.of(409, "Conflict", "lost");
        });
    queue.add("a");
    assertThat(settled()).hasSize(1);
    timers.advance(Duration.ofMillis(5));
    assertThat(settled()).hasSize(2);
    timers.advance(Duration.ofMillis(9));
    assertThat(settled()).hasSize(2);
    timers.advance(Duration.ofMillis(1));
    assertThat(settled()).hasSize(3);
  }

  @Test
  void theSoonestDelayWins() {
    queue.serve(
        1,
        key -> {
          passes.add(key);
          return Next.DONE;
        });
    Stream.of(9, 2, 5).forEach(seconds -> queue.addAfter("a", Duration.ofSeconds(seconds)));
    timers.advance(Duration.ofSeconds(2));
    assertThat(settled()).hasSize(1);
    assertThat(timers.pending()).isZero();
  }
}
