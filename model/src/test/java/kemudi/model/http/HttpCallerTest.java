package kemudi.model.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetServer;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HttpCallerTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final EventLoops loops = parts.own(new EventLoops());
  private final CertificateAuthority authority =
      CertificateAuthority.create("test", InstantSource.system());
  private final Semaphore pings = new Semaphore(0);
  private final List<NetSocket> relayed = new CopyOnWriteArrayList<>();

  /// A server whose replies never end, behind a relay whose connections can be made silent.
  private URI serve() throws IOException {
    HttpListener server =
        new HttpListener(
            "server",
            loops.vertx(),
            HttpListener.secure(
                IpAddress.LOOPBACK, 0, authority.server(Subject.of("s"), List.of("127.0.0.1"))),
            exchange -> {
              var body = exchange.stream(200, "text/plain");
              body.write('a');
              body.flush();
              new Semaphore(0).acquire();
            });
    server.onConnection(connection -> connection.pingHandler(_ -> pings.release()));
    parts.start(server);
    NetClient onward = loops.vertx().createNetClient();
    NetServer relay =
        loops
            .vertx()
            .createNetServer()
            .connectHandler(
                near -> {
                  relayed.add(near.pause());
                  var _ =
                      onward
                          .connect(server.port(), "127.0.0.1")
                          .onSuccess(
                              far -> {
                                far.handler(near::write);
                                near.handler(far::write).resume();
                              });
                });
    int port = Futures.await(relay.listen(0, "127.0.0.1"), PATIENCE).actualPort();
    return URI.create("https://127.0.0.1:" + port + "/");
  }

  @Test
  void aQuietConnectionIsKeptAndADeadOneIsReplaced() throws IOException, InterruptedException {
    URI url = serve();
    HttpCaller caller =
        parts.own(
            new HttpCaller(
                loops.vertx(), HttpCaller.trusting(authority.pem()), Duration.ofMillis(500)));
    try (InputStream watch = caller.call(HttpMethod.GET, url, Map.of(), null, PATIENCE).body()) {
      assertThat(watch.read()).isEqualTo('a');
      assertThat(pings.tryAcquire(4, 60, TimeUnit.SECONDS)).as("it lives on in silence").isTrue();
      assertThat(relayed).hasSize(1);

      relayed.getFirst().pause();
      assertThatThrownBy(watch::read)
          .isInstanceOf(IOException.class)
          .hasMessageContaining("closed");
    }
    try (InputStream again = caller.call(HttpMethod.GET, url, Map.of(), null, PATIENCE).body()) {
      assertThat(again.read()).isEqualTo('a');
    }
    assertThat(relayed).hasSize(2);
  }
}
