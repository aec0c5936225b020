package kemudi.node.agent;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.HttpListener;
import kemudi.model.http.Tls;
import kemudi.model.join.Greeting;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerCallsTest {
  @AutoClose private final Lifecycle parts = new Lifecycle();

  @ParameterizedTest
  @CsvSource({"system:masters, 204, 1", "system:nodes, 403, 0", "'', 403, 0"})
  void onlyAServerIsHeard(String group, int status, int calls) throws IOException {
    EventLoops loops = parts.own(new EventLoops());
    CertificateAuthority authority = CertificateAuthority.create("test", InstantSource.system());
    List<IpAddress> heard = new CopyOnWriteArrayList<>();
    HttpListener port =
        parts.start(
            new HttpListener(
                "the agent",
                loops.vertx(),
                HttpListener.secure(
                    IpAddress.LOOPBACK,
                    0,
                    authority.server(Subject.of("node"), List.of("127.0.0.1"))),
                new ServerCalls(heard::add, exchange -> exchange.send(404))));
    HttpClientOptions options = HttpCaller.trusting(authority.pem());
    if (!group.isEmpty()) {
      options.setKeyCertOptions(Tls.keys(authority.client(Subject.of("caller", group))));
    }
    URI url = URI.create("https://127.0.0.1:" + port.port() + Greeting.CALL_PATH);
    HttpCaller.Reply reply =
        parts
            .own(new HttpCaller(loops.vertx(), options))
            .call(HttpMethod.POST, url, Map.of(), null, Duration.ofSeconds(30));
    assertThat(reply.status()).isEqualTo(status);
    assertThat(heard).hasSize(calls);
  }
}
