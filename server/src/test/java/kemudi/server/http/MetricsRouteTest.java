package kemudi.server.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MetricsRouteTest {
  @AutoClose private final TestServer server = TestServer.api();

  @Test
  void requestsAreCountedBySortsThatCallersCannotInvent() {
    server.call("GET", "/api/v1/namespaces/default", null);
    server.call("GET", "/api/v1/namespaces/absent", null);
    server.call("GET", "/apis/invented/v1/things", null);
    server.call("GET", "/api/v1/nodes/a/invented", null);

    String labels = "group=\"\",resource=\"namespaces\",subresource=\"\",verb=\"GET\"}";
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(server.call("GET", "/metrics", null).body())
                    .contains(
                        "apiserver_request_total{code=\"200\"," + labels + " 1 ",
                        "apiserver_request_total{code=\"404\"," + labels + " 1 ",
                        "apiserver_request_duration_seconds_count{" + labels + " 2 ",
                        "apiserver_request_total{code=\"404\",group=\"\",resource=\"nodes\",subresource=\"\"",
                        "apiserver_storage_objects{resource=\"namespaces\"} 4 ",
                        "kemudi_open_requests{lane=\"requests\"} 1 ")
                    .containsPattern("process_resident_memory_bytes \\d{8}")
                    .doesNotContain("invented"));
  }

  @Test
  void anOrdinaryUserMayNotReadThem() {
    assertThatThrownBy(() -> server.remote(Subject.of("someone")).open("/metrics"))
        .hasMessageContaining("forbidden");
  }
}
