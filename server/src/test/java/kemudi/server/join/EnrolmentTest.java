package kemudi.server.join;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.join.Application;
import kemudi.model.join.JoinToken;
import kemudi.model.net.IpAddress;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EnrolmentTest {
  @AutoClose private final TestServer server = TestServer.api();

  private void tryJoining(String name, String address) {
    JoinToken token =
        new JoinTokens(server.context()).issue(List.of("127.0.0.1"), 6443, Duration.ofHours(1));
    IpAddress at = IpAddress.parse(address);
    new Enrolment(
            server.context(),
            _ -> server.client(),
            List::of,
            () -> Map.of("second", IpAddress.parse("192.0.2.2")))
        .trial(new Application(token.text(), name, at, "", Map.of(), List.of()), at);
  }

  @Test
  void aWorkerGetsNeitherTheNameNorTheAddressOfAServerThatHasNoNode() {
    tryJoining("worker", "192.0.2.7");
    assertThatThrownBy(() -> tryJoining("second", "192.0.2.7"))
        .hasMessageContaining("a server of that name");
    assertThatThrownBy(() -> tryJoining("worker", "192.0.2.2"))
        .hasMessageContaining("is the server's");
  }
}
