package kemudi.node.network.services;

import static kemudi.node.network.Samples.service;
import static kemudi.node.network.Samples.slice;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceStatus;
import kemudi.model.net.IpAddress;
import kemudi.node.network.Samples;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ServicePlanTest {
  private static final Vantage VANTAGE =
      new Vantage("here", Set.of(IpAddress.parse("10.10.0.2")), Set.of("lost"), true);
  private static final String PLAIN = "clusterIP: 10.96.0.5, ports: [{port: 80}]";
  private static final String HERE = "{addresses: [10.244.0.2], nodeName: here}";
  private static final String THERE = "{addresses: [10.244.1.2], nodeName: there}";
  private static final String LOST = "{addresses: [10.244.2.2], nodeName: lost}";
  private static final String UNREADY =
      "{addresses: [10.244.0.3], nodeName: here, conditions: {ready: false, serving: false}}";
  private static final String LEAVING =
      "{addresses: [10.244.0.4], nodeName: here, conditions: {ready: false, serving: true, terminating: true}}";

  record Row(String name, String spec, List<String> endpoints, List<String> expected) {
    @Override
    public String toString() {
      return name;
    }
  }

  static List<Row> rows() {
    return List.of(
        new Row(
            "ready endpoints alone",
            PLAIN,
            List.of(THERE, HERE, UNREADY, LEAVING),
            List.of("10.96.0.5:80/TCP [10.244.0.2:8080, 10.244.1.2:8080]")),
        new Row(
            "terminating ones if no other",
            PLAIN,
            List.of(UNREADY, LEAVING),
            List.of("10.96.0.5:80/TCP [10.244.0.4:8080]")),
        new Row("none", PLAIN, List.of(UNREADY), List.of("10.96.0.5:80/TCP []")),
        new Row(
            "a lost node's are left out",
            PLAIN,
            List.of(LOST, THERE),
            List.of("10.96.0.5:80/TCP [10.244.1.2:8080]")),
        new Row(
            "unless they are the last",
            PLAIN,
            List.of(LOST),
            List.of("10.96.0.5:80/TCP [10.244.2.2:8080]")),
        new Row("headless", "clusterIP: None, ports: [{port: 80}]", List.of(HERE), List.of()),
        new Row(
            "ExternalName", "type: ExternalName, externalName: example.test", List.of(), List.of()),
        new Row(
            "another port's endpoints",
            "clusterIP: 10.96.0.5, ports: [{name: other, port: 80}]",
            List.of(HERE),
            List.of("10.96.0.5:80/TCP []")),
        new Row(
            "internal Local",
            PLAIN + ", internalTrafficPolicy: Local",
            List.of(HERE, THERE),
            List.of("10.96.0.5:80/TCP [10.244.0.2:8080]")),
        new Row(
            "PreferSameNode falls back",
            PLAIN + ", trafficDistribution: PreferSameNode",
            List.of(THERE, LEAVING),
            List.of("10.96.0.5:80/TCP [10.244.1.2:8080]")),
        new Row(
            "external Local drains its own",
            "clusterIP: 10.96.0.5, externalTrafficPolicy: Local, ports: [{port: 80, nodePort: 30080}]",
            List.of(THERE, LEAVING),
            List.of(
                "10.96.0.5:80/TCP [10.244.1.2:8080]",
                "port 30080/TCP [10.244.1.2:8080] strangers [10.244.0.4:8080]")),
        new Row(
            "another node's external address is left to it",
            PLAIN + ", externalIPs: [10.10.0.2, 192.0.2.1, 'fd00::1']",
            List.of(HERE),
            List.of("10.96.0.5:80/TCP [10.244.0.2:8080]", "192.0.2.1:80/TCP [10.244.0.2:8080]")),
        new Row(
            "LoadBalancer",
            PLAIN + ", type: LoadBalancer, loadBalancerSourceRanges: [' 10.0.0.0/8 ']",
            List.of(HERE),
            List.of(
                "10.96.0.5:80/TCP [10.244.0.2:8080]",
                "port 80/TCP [10.244.0.2:8080] from [10.0.0.0/8]")),
        new Row(
            "someone else's LoadBalancer",
            PLAIN + ", type: LoadBalancer, loadBalancerClass: example.test/lb",
            List.of(HERE),
            List.of("10.96.0.5:80/TCP [10.244.0.2:8080]")),
        new Row(
            "affinity",
            PLAIN + ", sessionAffinity: ClientIP",
            List.of(HERE),
            List.of("10.96.0.5:80/TCP [10.244.0.2:8080] for PT3H")));
  }

  @ParameterizedTest
  @MethodSource("rows")
  void plans(Row row) {
    assertThat(
            describe(
                ServicePlan.of(
                    service(row.spec()),
                    List.of(slice("{port: 8080}", row.endpoints().toArray(String[]::new))),
                    VANTAGE)))
        .isEqualTo(row.expected());
  }

  @Test
  void servesTheAddressThatAnotherBalancerGaveUnlessThatProxies() {
    Service service =
        service(PLAIN + ", type: LoadBalancer")
            .withStatus(
                new ServiceStatus(
                    Samples.yaml(
                        "loadBalancer: {ingress: [{ip: 192.0.2.1}, {ip: 192.0.2.2, ipMode: Proxy}, {hostname: lb.test}]}")));
    assertThat(
            describe(
                ServicePlan.of(service, List.of(), new Vantage("here", Set.of(), Set.of(), false))))
        .containsExactly("10.96.0.5:80/TCP []", "192.0.2.1:80/TCP []");
  }

  @Test
  void aSlicePortThatTheKernelWouldRefuseIsNoEndpoint() {
    assertThat(
            describe(
                ServicePlan.of(service(PLAIN), List.of(slice("{port: 70000}", HERE)), VANTAGE)))
        .containsExactly("10.96.0.5:80/TCP []");
  }

  private static List<String> describe(ServicePlan plan) {
    return Stream.of(plan.inside(), plan.exposed(), plan.balanced())
        .flatMap(List::stream)
        .map(
            one ->
                one.frontend()
                    + " "
                    + one.backends()
                    + one.outsideBackends().map(local -> " strangers " + local).orElse("")
                    + (one.clients().isEmpty() ? "" : " from " + one.clients())
                    + (one.affinity().isZero() ? "" : " for " + one.affinity()))
        .toList();
  }
}
