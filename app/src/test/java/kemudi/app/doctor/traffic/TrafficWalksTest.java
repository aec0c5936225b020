package kemudi.app.doctor.traffic;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.workloads.WorkloadCode;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.NetworkPolicy;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.Dock;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.WayProbe;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TrafficWalksTest {
  private static final String WEB = "selector: {app: web}, ports: [{port: 80, targetPort: 8080}]";

  private final StagedCluster stage = new StagedCluster();

  @BeforeEach
  void runPods() {
    stage.pod("web-1", "app: web");
    stage.pod("client", "app: client");
  }

  @AfterEach
  void stop() {
    stage.close();
  }

  private void assertSole(String target, String from, TrafficCode code, String... words) {
    assertThat(stage.causes(target, from))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.code()).as(finding.cause()).isEqualTo(code);
              assertThat(finding.cause() + " " + finding.fix()).contains(words);
            });
  }

  @Test
  void aFailureIsReportedAloneUntilAHopExplainsIt() {
    stage.service(WEB);
    assertThat(stage.causes("service/web", "pod/client")).isEmpty();
    assertThat(stage.causes("http://web.default.svc.cluster.local", "")).isEmpty();
    assertSole("web:8080", "pod/client", TrafficCode.SERVICE_PORT_UNKNOWN, "web:80 ");
    assertSole("service/wbe", "", TrafficCode.SERVICE_MISSING, "name web");

    stage.calls = Outcome.REFUSED;
    assertSole("service/web", "pod/client", TrafficCode.CONNECTION_FAILED, "refused", "No hop");
    stage.translating = false;
    assertSole("service/web", "pod/client", TrafficCode.RULES_MISSING, "node n2");
    assertThat(stage.causes("service/web", "pod/client").getFirst().effects())
        .extracting(Finding::code)
        .containsExactly(TrafficCode.CONNECTION_FAILED);
  }

  @Test
  void socketsAreComparedWithThePort() {
    stage.service(WEB);
    stage.calls = Outcome.REFUSED;
    stage.sockets = List.of(new Dock(IpAddress.ANY, "UDP", 8080));
    assertSole("service/web", "", TrafficCode.PROTOCOL_WRONG, "/spec/ports/0/protocol", "\"UDP\"");
    stage.sockets = List.of(new Dock(IpAddress.parse("::"), "TCP", 3000));
    assertSole("service/web", "", TrafficCode.TARGET_PORT_WRONG, "only on 3000", "\"value\":3000");
    stage.sockets = List.of(new Dock(IpAddress.LOOPBACK, "TCP", 8080));
    assertSole("service/web", "", TrafficCode.LISTENS_ON_LOOPBACK, "127.0.0.1:8080");
    stage.sockets = List.of();
    assertSole("service/web", "", TrafficCode.NOT_LISTENING, "web-1");
  }

  @Test
  void aMistypedSelectorGetsTheNearestLabel() {
    stage.service("selector: {app: wbe}, ports: [{port: 80}]");
    assertSole(
        "service/web", "", TrafficCode.SELECTOR_MATCHES_NOTHING, "pod/web-1", "{\"app\":\"web\"}");
  }

  @Test
  void aWorkloadScaledToZeroIsAFaultOnlyToWhoeverAsksAboutItsService() {
    stage.cluster.server.create(
        Deployment.TYPE,
        "{metadata: {name: idle, namespace: default}, spec: {replicas: 0, selector: {matchLabels: {app: idle}}, template: {metadata: {labels: {app: idle}}, spec: {containers: [{name: c, image: i}]}}}}");
    stage.service("selector: {app: idle}, ports: [{port: 80}]");
    try (Sight sight = new Sight(stage.client(), stage.cluster.server.timers())) {
      assertThat(new Diagnosis(TrafficWalks.ofNamespace(sight, "default")).causes()).isEmpty();
    }
    assertSole("service/web", "", TrafficCode.NO_ENDPOINTS, "scale deployment/idle --replicas=1");
  }

  @Test
  void aRefusalOfItsPodsIsTheRootOfAnEmptyService() {
    stage.cluster.server.create(
        StatefulSet.TYPE,
        "{metadata: {name: db, namespace: default}, spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {priorityClassName: nope, containers: [{name: c, image: i}]}}}}");
    stage.service("selector: {app: db}, ports: [{port: 80}]");
    eventually(
        () ->
            assertThat(stage.causes("service/web", ""))
                .extracting(Finding::code)
                .containsExactly(WorkloadCode.POD_REFUSED));
    assertThat(stage.causes("service/web", "").getFirst().effects())
        .extracting(Finding::code)
        .containsExactly(TrafficCode.NO_ENDPOINTS);
  }

  @Test
  void theUnusedPortOfAHeadlessServiceIsNoFault() {
    stage.service("clusterIP: None, selector: {app: web}, ports: [{port: 1234}]");
    stage.calls = Outcome.REFUSED;
    assertThat(stage.causes("service/web", "")).isEmpty();
  }

  @Test
  void aPolicyIsBlamedOnlyForCallersThatAreMeant() {
    stage.service(
        "type: NodePort, selector: {app: web}, ports: [{port: 80, targetPort: 8080, nodePort: 30080}]");
    stage.cluster.server.create(
        NetworkPolicy.TYPE,
        "{metadata: {name: few, namespace: default}, spec: {podSelector: {matchLabels: {app: web}}, ingress: [{from: [{podSelector: {matchLabels: {app: friend}}}], ports: [{port: http}]}]}}");
    stage.pod("friend", "app: friend");
    assertThat(stage.causes("service/web", "")).isEmpty();
    stage.calls = Outcome.SILENT;
    assertSole(
        "service/web",
        "pod/client",
        TrafficCode.POLICY_DENIES_INGRESS,
        "networkpolicy/few",
        "/spec/ingress/-",
        "{\"app\":\"client\"}");
    assertSole(
        "http://192.0.2.2:30080", "node/n1", TrafficCode.POLICY_DENIES_INGRESS, "192.0.2.1/32");
    assertSole("service/web", "pod/friend", TrafficCode.CONNECTION_FAILED, "timed out");
  }

  @Test
  void aPolicyThatOpensTheServicesPortInsteadOfThePodsLetsNobodyIn() {
    stage.service(WEB);
    stage.cluster.server.create(
        NetworkPolicy.TYPE,
        "{metadata: {name: p, namespace: default}, spec: {podSelector: {}, ingress: [{ports: [{port: 80}]}]}}");
    assertSole(
        "service/web",
        "",
        TrafficCode.POLICY_DENIES_INGRESS,
        "from anyone on port 8080",
        "\"from\":[{\"podSelector\":{}}]");
  }

  @Test
  void portsOfNodesAreToldApart() {
    stage.service(
        "type: NodePort, externalTrafficPolicy: Local, selector: {app: web}, ports: [{port: 80, targetPort: 8080, nodePort: 30080}]");
    assertSole("service/web", "", TrafficCode.NO_LOCAL_ENDPOINT, "ready: on n2", "refused on n1");
    assertThat(stage.causes("http://192.0.2.2:30080", "node/n1")).isEmpty();
    stage.calls = Outcome.REFUSED;
    assertSole(
        "http://192.0.2.2:8080", "node/n1", TrafficCode.PORT_NOT_PUBLISHED, "192.0.2.2:30080");
  }

  @Test
  void theWayBetweenNodesIsJudged() {
    stage.service(WEB);
    stage.way = new WayProbe.Way(WayProbe.Carriage.TUNNEL, "", "eth0", 1500, 1500, true, false);
    assertSole("service/web", "", TrafficCode.TUNNEL_BLOCKED, "n1 and n2", "4789");
    stage.way = new WayProbe.Way(WayProbe.Carriage.DIRECT, "", "eth0", 1500, 1300, true, true);
    assertSole("service/web", "", TrafficCode.MTU_TOO_LARGE, "ip link set eth0 mtu 1300");
    stage.way =
        new WayProbe.Way(WayProbe.Carriage.ASTRAY, "dev wg0", "eth0", 1500, 1500, true, false);
    assertSole("service/web", "", TrafficCode.POD_ROUTE_BROKEN, "dev wg0");
    stage.way = new WayProbe.Way(WayProbe.Carriage.DIRECT, "", "eth0", 1500, 0, true, true);
    assertThat(stage.causes("service/web", "")).as("a network that drops pings").isEmpty();
  }

  @Test
  void outsideNamesAreFollowedThroughTheSearchDomains() {
    stage.search = "lan.test";
    assertSole("https://shop.example", "pod/client", TrafficCode.NAME_UNKNOWN, "shop.example");
    stage.outside =
        name ->
            new LookupProbe.Reply(
                Outcome.ANSWERED,
                true,
                name.endsWith(".lan.test") ? List.of(IpAddress.parse("192.0.2.99")) : List.of());
    assertSole(
        "https://shop.example",
        "pod/client",
        TrafficCode.DNS_SEARCH_WILDCARD,
        "lan.test",
        "192.0.2.99",
        "ndots");
    stage.outside = _ -> LookupProbe.Reply.none(Outcome.SILENT);
    assertSole("https://shop.example", "pod/client", TrafficCode.DNS_UPSTREAM_DEAD, "node n2");
  }

  @Test
  void anIngressIsJudgedByItsClassAndItsBackends() {
    stage.service(WEB);
    stage.cluster.server.create(
        Ingress.TYPE,
        "{metadata: {name: web, namespace: default}, spec: {ingressClassName: nope, rules: [{host: web.test, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 8080}}}}]}}]}}");
    List<Finding> causes = stage.causes("ingress/web", "");
    assertThat(causes)
        .extracting(Finding::code)
        .containsExactly(TrafficCode.INGRESS_CLASS_UNKNOWN, TrafficCode.INGRESS_PORT_UNKNOWN);
    assertThat(causes.getLast().fix())
        .contains("/spec/rules/0/http/paths/0/backend/service/port", "{\"number\":80}");
  }
}
