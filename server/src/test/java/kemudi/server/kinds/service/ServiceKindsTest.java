package kemudi.server.kinds.service;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static kemudi.server.kinds.Variants.refusal;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.net.IpAddress;
import kemudi.model.settings.Setting;
import kemudi.model.settings.Settings;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceKindsTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final Variants<Service> SERVICES =
      Variants.of(SERVER, Service.TYPE, "spec: {selector: {app: web}, ports: [{port: 80}]}");

  private static int nodePort(Service service) {
    return service.spec().ports().getFirst().nodePort();
  }

  private static String onNodePort(int port) {
    return "spec: {type: NodePort, ports: [{port: 80, nodePort: " + port + "}]}";
  }

  private static void setRange(String range) {
    ConfigMap settings =
        ConfigMap.TYPE.named(Settings.KEY).putInData(Setting.NODE_PORT_RANGE.name(), range);
    if (!SERVER.client().createIfAbsent(settings)) {
      SERVER.client().update(settings);
    }
  }

  @BeforeEach
  void useTheUsualRange() {
    setRange("30000-32767");
  }

  @Test
  void allocatesAboveTheLowAddressesAndKeepsThemThroughAPut() {
    Service service = SERVICES.create("spec: {type: NodePort}");
    assertThat(IpAddress.parse(service.spec().clusterIP()))
        .isBetween(IpAddress.parse("10.96.1.1"), IpAddress.parse("10.96.255.254"));
    assertThat(nodePort(service)).isBetween(30086, 32767);
    assertHas(
        service.spec(),
        "{ipFamilies: [IPv4], ipFamilyPolicy: SingleStack, externalTrafficPolicy: Cluster, sessionAffinity: None}");
    assertThat(
            SERVER
                .client()
                .update(
                    SERVICES.with(
                        "{metadata: {name: " + service.name() + "}, spec: {type: NodePort}}"))
                .spec())
        .isEqualTo(service.spec());
    assertThat(SERVICES.row(service))
        .isEqualTo(
            "NodePort %s <none> 80:%d/TCP app=web"
                .formatted(service.spec().clusterIP(), nodePort(service)));
  }

  @Test
  void aDryRunTakesNothingAndAChangeOfTypeReleasesAll() {
    String wanted =
        "spec: {type: NodePort, clusterIP: 10.96.0.50, ports: [{port: 80, nodePort: 30050}]}";
    SERVICES.dryRun(wanted);
    Service first = SERVICES.create(wanted);
    assertThat(blamed(() -> SERVICES.create(wanted))).isEqualTo("spec.clusterIPs");
    assertThat(blamed(() -> SERVICES.create(onNodePort(30050))))
        .isEqualTo("spec.ports[0].nodePort");
    assertThat(blamed(() -> SERVICES.patch(first, "", "spec: {clusterIP: 10.96.0.51}")))
        .isEqualTo("spec.clusterIPs[0]");
    SERVICES.patch(first, "", "spec: {type: ExternalName, externalName: web.example}");
    assertThat(nodePort(SERVICES.create(wanted))).isEqualTo(30050);
  }

  @Test
  void concurrentCreatesShareOutASmallRangeExactlyAndSkipOurOwnPorts() throws Exception {
    setRange("6440-6448");
    List<Integer> ports = new ArrayList<>();
    try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      Callable<Service> create = () -> SERVICES.create("spec: {type: NodePort}");
      for (var created : threads.invokeAll(Collections.nCopies(8, create))) {
        ports.add(nodePort(created.get()));
      }
    }
    assertThat(ports).containsExactlyInAnyOrder(6440, 6441, 6442, 6444, 6445, 6446, 6447, 6448);
    assertThat(refusal(() -> SERVICES.create("spec: {type: NodePort}")))
        .hasMessageContaining("range is full");
    assertThat(refusal(() -> SERVICES.create(onNodePort(6443)))).hasMessageContaining("API server");
  }

  @Test
  void aPortOutsideTheRangeIsRefusedWithTheCommandThatAllowsIt() {
    assertThat(refusal(() -> SERVICES.create(onNodePort(8880))))
        .hasMessageContaining(
            "provided port is not in the valid range. The range of valid ports is 30000-32767")
        .hasMessageContaining("kemudi config set service-node-port-range 8880-32767");
    setRange("8880");
    Service service = SERVICES.create(onNodePort(8880));
    setRange("30000-32767");
    assertThat(nodePort(SERVICES.patch(service, "", "spec: {selector: {app: next}}")))
        .isEqualTo(8880);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ports: null | ports
      ports: null, clusterIP: None | -
      ports: [{port: 80}, {port: 80, name: a}] | ports[0].name ports[1]
      ports: [{port: 80, nodePort: 30001, targetPort: Web}] | ports[0].nodePort ports[0].targetPort
      clusterIP: 192.0.2.1 | clusterIPs
      type: NodePort, clusterIP: None | clusterIPs[0]
      ipFamilies: [IPv6] | ipFamilies[0]
      ipFamilyPolicy: RequireDualStack | ipFamilyPolicy
      externalIPs: [127.0.0.1, 192.0.2.01] | externalIPs[0]
      externalTrafficPolicy: Local, loadBalancerClass: a | externalTrafficPolicy loadBalancerClass
      type: ExternalName | externalName
      """)
  void blamesWhatIsWrongInAService(String fields, String expected) {
    assertThat(blamed(() -> SERVICES.dryRun("spec: {" + fields + "}")).replace("spec.", ""))
        .isEqualTo(expected);
  }

  @Test
  void checksAndShowsEndpoints() {
    var endpoints =
        Variants.of(
            SERVER,
            Endpoints.TYPE,
            "subsets: [{addresses: [{ip: 192.0.2.1}, {ip: 192.0.2.2}], ports: [{name: a, port: 1}, {name: b, port: 2}]}]");
    assertThat(endpoints.row(endpoints.create("{}")))
        .isEqualTo("192.0.2.1:1,192.0.2.2:1,192.0.2.1:2 + 1 more...");
    assertThat(blamed(() -> endpoints.dryRun("subsets: [{}, {addresses: [{ip: 169.254.0.1}]}]")))
        .isEqualTo("subsets[0] subsets[1].addresses[0].ip");
  }

  @Test
  void checksEndpointSlices() {
    var slices =
        Variants.of(
            SERVER,
            EndpointSlice.TYPE,
            "{addressType: IPv4, endpoints: [{addresses: [192.0.2.1]}], ports: [{port: 80}]}");
    EndpointSlice slice = slices.create("{}");
    assertThat(slices.row(slice)).isEqualTo("IPv4 80 192.0.2.1");
    assertThat(blamed(() -> slices.patch(slice, "", "{addressType: IPv6, ports: [{}, {}]}")))
        .isEqualTo("addressType endpoints[0].addresses ports[1].name");
  }
}
