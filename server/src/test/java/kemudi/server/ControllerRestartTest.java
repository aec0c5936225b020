package kemudi.server;

import static kemudi.server.controllers.Samples.deployment;
import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.Samples.object;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.server.controllers.Controllers;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ControllerRestartTest {
  @AutoClose final TestServer server = TestServer.api();
  private final Client client = server.client();

  @Test
  void catchesUpWithWhatHappenedMeanwhileAndDisturbsNothingElse() {
    try (Controllers first = controllers()) {
      first.start();
      List.of("kept", "dropped").forEach(name -> client.create(deployment(name, 3)));
      client.create(
          object(Service.TYPE, "dropped", "spec: {selector: {app: dropped}, ports: [{port: 80}]}"));
      eventually(
          () -> {
            assertThat(pods()).hasSize(6);
            assertThat(client.find(Endpoints.TYPE, key("dropped"))).isPresent();
          });
    }
    List<Pod> kept = pods().stream().filter(pod -> pod.name().startsWith("kept")).toList();
    client.delete(Deployment.TYPE, key("dropped"), DeleteOptions.EMPTY);
    client.delete(Service.TYPE, key("dropped"), DeleteOptions.EMPTY);

    try (Controllers second = controllers()) {
      second.start();
      eventually(
          () -> {
            assertThat(pods()).isEqualTo(kept);
            assertThat(client.list(Endpoints.TYPE, Query.ALL).items())
                .extracting(Endpoints::name)
                .containsExactly("kubernetes");
            assertThat(client.list(EndpointSlice.TYPE, Query.ALL).items())
                .extracting(EndpointSlice::name)
                .containsExactly("kubernetes");
          });
    }
  }

  private Controllers controllers() {
    return new Controllers(
        server.context().withPort(server.url().getPort()),
        new CollectableKinds(server.kinds()),
        (_, _, _) -> Optional.empty(),
        List.of(server.context().config().address()));
  }

  private List<Pod> pods() {
    return client.list(Pod.TYPE, Query.ALL).items();
  }
}
