package kemudi.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.http.EventLoops;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.net.IpAddress;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthRouteTest {
  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final EventLoops loops = parts.own(new EventLoops());
  private final HealthRoute route =
      new HealthRoute(
          List.of(
              new HealthRoute.Check(
                  "store",
                  () -> {
                    throw new Problem("disk-full", "The disk is full", "Make room.");
                  })));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      /livez                        | false | 200 ok
      /readyz/ping                  | false | 200 ok
      /readyz?exclude=store&verbose | false | 200 [+]ping ok;[+]store excluded: ok;readyz check passed;
      /readyz                       | false | 500 [+]ping ok;[-]store failed: reason withheld;readyz check failed;
      /healthz/store                | true  | 500 [-]store failed: The disk is full. Make room.;healthz check failed;
      /livez/store                  | true  | 404 none
      """)
  void aFailingCheckSaysWhyToThoseWhoAreKnown(String path, boolean known, String wanted)
      throws IOException {
    HttpListener.Handler handler =
        exchange -> {
          if (!route.answer(
              exchange, Target.of(exchange), known ? User.of("someone") : User.ANONYMOUS)) {
            Replies.text(exchange, 404, "none");
          }
        };
    int port =
        parts
            .start(
                new HttpListener(
                    "test", loops.vertx(), HttpListener.plain(IpAddress.LOOPBACK, 0), handler))
            .port();
    HttpCaller.Reply reply =
        parts
            .own(new HttpCaller(loops.vertx(), new HttpClientOptions()))
            .call(
                HttpMethod.GET,
                URI.create("http://127.0.0.1:" + port + path),
                Map.of(),
                null,
                Duration.ofMinutes(1));
    assertThat(
            reply.status()
                + " "
                + new String(reply.body().readAllBytes(), UTF_8).replace('\n', ';'))
        .isEqualTo(wanted);
  }
}
