package kemudi.server.controllers.ownership;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import kemudi.model.client.ApiException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchesTest {
  @ParameterizedTest
  @CsvSource({"0, 1", "1, 3", "2, 3", "3, 7", "20, 31"})
  void aSlowStartEndsWithTheFirstBatchThatFails(int allowed, int attempts) {
    AtomicInteger tried = new AtomicInteger();
    assertThatThrownBy(
            () ->
                Batches.slowStart(
                    IntStream.range(0, 100).boxed().toList(),
                    item -> {
                      tried.incrementAndGet();
                      if (item >= allowed) {
                        throw ApiException.badRequest("over quota");
                      }
                    }))
        .hasMessage("over quota");
    assertThat(tried).hasValue(attempts);
  }
}
