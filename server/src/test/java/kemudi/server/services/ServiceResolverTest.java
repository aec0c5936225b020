package kemudi.server.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class ServiceResolverTest {
  private static final ObjectKey HOOK = new ObjectKey("default", "hook");
  @AutoClose private final TestServer server = TestServer.api();
  private final ServiceResolver resolver = new ServiceResolver(server.context());

  @Test
  void saysWhatIsMissingUntilAnEndpointIsReady() {
    assertThat(resolved(443)).isEqualTo("ServiceNotFound");
    server.create(
        Service.TYPE,
        "{metadata: {name: hook}, spec: {ports: [{name: metrics, port: 80}, {name: https, port: 443}]}}");
    await().until(() -> resolved(443).equals("MissingEndpoints"));
    assertThat(resolved(8443)).isEqualTo("ServicePortError");
    server.create(
        EndpointSlice.TYPE,
        """
        metadata: {name: hook-1, labels: {kubernetes.io/service-name: hook}}
        addressType: IPv4
        ports: [{name: metrics, port: 8080}, {name: https, port: 9443}]
        endpoints: [{addresses: [10.244.0.5], conditions: {ready: false}}, {addresses: [10.244.0.6]}]""");
    await().until(() -> !resolved(443).equals("MissingEndpoints"));
    assertThat(Stream.generate(() -> resolved(443)).limit(30)).containsOnly("10.244.0.6:9443");
  }

  private String resolved(int port) {
    try {
      ServiceResolver.Address address = resolver.resolve(HOOK, port);
      return address.host() + ":" + address.port();
    } catch (ServiceResolver.Unresolved e) {
      return e.reason();
    }
  }
}
