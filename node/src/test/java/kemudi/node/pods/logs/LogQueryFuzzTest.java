package kemudi.node.pods.logs;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import kemudi.model.Fuzz;
import kemudi.model.client.ApiException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LogQueryFuzzTest {
  @ParameterizedTest
  @CsvSource({
    "tailLines,10",
    "limitBytes,4096",
    "sinceSeconds,3600",
    "sinceTime,2026-01-02T03:04:05Z",
    "follow,true"
  })
  void aParameterIsReadOrRefused(String name, String sample) {
    Fuzz.refusedBy(ApiException.class)
        .tries(1000)
        .texts(text -> LogQuery.parse(Map.of(name, List.of(text)), Instant.EPOCH), sample);
  }
}
