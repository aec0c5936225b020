package kemudi.node.ingress.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.ingress.Handling;
import kemudi.model.ingress.Site;
import kemudi.model.ingress.Wish;
import kemudi.model.json.YamlReader;
import kemudi.model.net.IpAddress;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackendsTest {
  private final Map<String, Service> services = new HashMap<>();
  private final Map<String, EndpointSlice> slices = new HashMap<>();
  private final Backends backends =
      new Backends(
          key -> Optional.ofNullable(services.get(key.name())),
          key -> List.of(slices.get(key.name())),
          member -> member.address().equals(IpAddress.parse("192.0.2.1")));

  private void service(String name, String endpoints) {
    services.put(
        name,
        Service.TYPE.view(
            YamlReader.readObject(
                "spec: {ports: [{name: dns, port: 53, protocol: UDP}, {name: web, port: 80, targetPort: http, protocol: TCP},"
                    + " {name: rpc, port: 90, targetPort: 9090, protocol: TCP, appProtocol: kubernetes.io/h2c}]}")));
    slices.put(
        name,
        EndpointSlice.TYPE.view(
            YamlReader.readObject(
                "{ports: [{name: rpc, port: 9090}, {name: web, port: 8080}], endpoints: ["
                    + endpoints
                    + "]}")));
  }

  private static Site site(String spec) {
    return Wish.of(
            Route.TYPE.view(
                YamlReader.readObject(
                    "{metadata: {name: r, namespace: a}, spec: {host: a.test, " + spec + "}}")),
            "")
        .sites()
        .getFirst();
  }

  private String members(String spec) {
    return backends.members(site(spec).upstream()).weights().toString();
  }

  @ParameterizedTest
  @CsvSource({
    "null, 8080, HTTP",
    "{targetPort: rpc}, 9090, HTTP2",
    "{targetPort: 9090}, 9090, HTTP2",
    "{targetPort: 8080}, 8080, HTTP",
    "{targetPort: 80}, 8080, HTTP",
    "{targetPort: http}, 8080, HTTP"
  })
  void aRouteNamesItsPortInManyWays(String port, int number, Handling.Protocol protocol) {
    service("web", "{addresses: [10.244.0.2]}");
    String spec = "to: {name: web}, port: " + port;
    assertThat(members(spec)).isEqualTo("{10.244.0.2:" + number + "=256}");
    assertThat(backends.backend("b", site(spec)).protocol()).isEqualTo(protocol);
  }

  @Test
  void aServiceGetsItsWeightHoweverManyPodsItHas() {
    service("a", "{addresses: [10.0.0.1]}, {addresses: [10.0.0.2]}");
    service("b", "{addresses: [10.0.0.3]}");
    service("c", "{addresses: [10.0.0.4]}");
    assertThat(
            members(
                "to: {name: a, weight: 80}, alternateBackends: [{name: b, weight: 20}, {name: c, weight: 0}, {name: gone}]"))
        .isEqualTo("{10.0.0.1:8080=256, 10.0.0.2:8080=256, 10.0.0.3:8080=128}");
  }

  @Test
  void aPodThatIsEndingServesOnlyWhileNoneIsReady() {
    String ending =
        "{addresses: [10.0.0.1], conditions: {ready: false, serving: true}}, {addresses: [10.0.0.2], conditions: {ready: false}}";
    service("web", ending);
    assertThat(members("to: {name: web}")).isEqualTo("{10.0.0.1:8080=256}");
    service("web", ending + ", {addresses: [10.0.0.3]}");
    assertThat(members("to: {name: web}")).isEqualTo("{10.0.0.3:8080=256}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "127.0.0.2",
        "0.0.0.0",
        "169.254.1.1",
        "::1",
        "::ffff:127.0.0.1",
        "0177.0.0.1",
        "localhost",
        "unix@/x",
        "192.0.2.1"
      })
  void noEndpointLeadsIntoTheNodeOrBackToADoor(String address) {
    service("web", "{addresses: ['" + address + "']}");
    assertThat(members("to: {name: web}")).isEqualTo("{}");
  }

  @Test
  void theGapIsTheFirstHopThatIsMissing() {
    service("web", "");
    service("alias", "{addresses: [10.0.0.1]}");
    services.computeIfPresent(
        "alias", (_, service) -> service.editSpec(spec -> spec.withType("ExternalName")));
    assertThat(
            Stream.of(
                    "to: {name: gone}",
                    "to: {name: alias}",
                    "to: {name: web}, port: {targetPort: dns}",
                    "to: {name: web, weight: 0}",
                    "to: {name: web}")
                .map(spec -> backends.backend("b", site(spec)).gap()))
        .containsExactly(Backend.Gap.values());
    assertThat(members("to: {name: alias}")).isEqualTo("{}");
  }
}
