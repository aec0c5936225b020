package kemudi.server.traffic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.http.HttpClientAgent;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import kemudi.model.api.coordination.Lease;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FloodTest {
  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final TestServer server = parts.own(TestServer.api());

  /// Starts a write whose body never ends, and so holds its place.
  private void startEndlessWrite(HttpClientAgent client, BlockingQueue<String> refusals) {
    var _ =
        client
            .request(
                new RequestOptions()
                    .setMethod(HttpMethod.POST)
                    .setAbsoluteURI(server.url() + "/api/v1/namespaces/default/configmaps"))
            .compose(
                request -> {
                  var _ = request.exceptionHandler(_ -> {}).setChunked(true).write("{");
                  return request.response();
                })
            .onSuccess(
                reply ->
                    refusals.add(reply.statusCode() + " after " + reply.getHeader("Retry-After")));
  }

  @Test
  void aFloodIsRefusedWhileLeasesAndOthersPass() throws InterruptedException {
    Subject flooder = Subject.of("flooder", User.MASTERS);
    Identity identity = server.context().authority().client(flooder);
    HttpClientAgent client =
        server
            .context()
            .vertx()
            .createHttpClient(
                HttpCaller.trusting(identity.authority()).setKeyCertOptions(Tls.keys(identity)));
    parts.own(() -> Futures.awaitQuietly(client.close()));
    BlockingQueue<String> refusals = new LinkedBlockingQueue<>();
    for (int i = 0; i < 500; i++) {
      startEndlessWrite(client, refusals);
    }
    assertThat(refusals.take()).isEqualTo("429 after 1");

    Lease lease = Lease.TYPE.named(new ObjectKey("default", "leader"));
    assertThat(server.remote(flooder).create(lease).uid()).isNotEmpty();
    assertThat(server.call("GET", "/api/v1/namespaces", null).code()).isEqualTo(200);
    assertThat(server.call("GET", "/readyz", null).body()).isEqualTo("ok");
  }

  @Test
  void tenantsTogetherCannotCrowdOutNodesOrAdministrators() throws InterruptedException {
    Throttle throttle = new Throttle();
    List<Throttle.Place> places = new ArrayList<>();
    for (int i = 0; i < Lane.REQUESTS.total; i++) {
      places.add(throttle.enter(Lane.REQUESTS, User.of("tenant-" + i % 8), IpAddress.LOOPBACK));
    }
    assertThatThrownBy(() -> throttle.enter(Lane.REQUESTS, User.of("late"), IpAddress.LOOPBACK))
        .hasMessageContaining("the server has 512 requests open");
    places.add(throttle.enter(Lane.REQUESTS, User.node("a"), IpAddress.LOOPBACK));
    places.add(throttle.enter(Lane.REQUESTS, User.of("admin", User.MASTERS), IpAddress.LOOPBACK));

    places.forEach(Throttle.Place::close);
    assertThat(throttle.held(Lane.REQUESTS)).isZero();
  }

  @Test
  void oneCallersWatchesAreLimitedAndComeFreeAgain() throws InterruptedException {
    Throttle throttle = new Throttle();
    User user = User.of("operator");
    Throttle.Place first = throttle.enter(Lane.STREAMS, user, IpAddress.LOOPBACK);
    for (int i = 1; i < Lane.STREAMS.perCaller; i++) {
      throttle.enter(Lane.STREAMS, user, IpAddress.LOOPBACK);
    }
    assertThatThrownBy(() -> throttle.enter(Lane.STREAMS, user, IpAddress.LOOPBACK))
        .hasMessageContaining("operator has 10000 streams open");
    first.close();
    throttle.enter(Lane.STREAMS, user, IpAddress.LOOPBACK);
    assertThat(throttle.held(Lane.STREAMS)).isEqualTo(Lane.STREAMS.perCaller);
  }

  @Test
  void strangersAtManyAddressesCannotCrowdOutTenants() throws InterruptedException {
    Throttle throttle = new Throttle();
    for (int i = 0; i < Lane.REQUESTS.total / 2; i++) {
      throttle.enter(Lane.REQUESTS, User.ANONYMOUS, IpAddress.parse("192.0.2." + i));
    }
    assertThatThrownBy(() -> throttle.enter(Lane.REQUESTS, User.ANONYMOUS, IpAddress.LOOPBACK))
        .hasMessageContaining("the server has 256 requests open");
    throttle.enter(Lane.REQUESTS, User.of("tenant"), IpAddress.LOOPBACK);
    assertThat(throttle.held(Lane.REQUESTS)).isEqualTo(257);
  }
}
