package kemudi.node.pods.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.node.pods.Manifests.pod;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.value.Quantity;
import kemudi.node.pods.Manifests;
import kemudi.node.pods.sources.DownwardApi;
import kemudi.node.pods.sources.Sources;
import kemudi.node.runtime.Cri;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  private static final Sources SOURCES =
      new Sources() {
        @Override
        public Optional<Map<String, byte[]>> configMap(String name) {
          return name.equals("there")
              ? Optional.of(Map.of("K", "$(A)".getBytes(UTF_8)))
              : Optional.empty();
        }

        @Override
        public Optional<Map<String, byte[]>> secret(String name) {
          return configMap(name);
        }
      };

  private static Map<String, String> variables(String container) {
    Pod pod =
        pod("containers: [" + container + "]")
            .editMetadata(metadata -> metadata.putInLabels("tier", "front"));
    DownwardApi self =
        new DownwardApi(
            pod, List.of("10.244.0.5"), "192.0.2.1", Map.of("memory", Quantity.parse("1Gi")));
    return new Environment(self, SOURCES, Map.of("LINK", "l"))
        .of(pod.spec().containers().getFirst());
  }

  @ParameterizedTest
  @CsvSource({
    "$(A)-$(A), 1-1",
    "$$(A), $(A)",
    "$$$(A), $1",
    "$(B), $(B)",
    "$(A, $(A",
    "$A $, $A $",
    "$(A$(A)), $(A$(A))",
    "$(), $()"
  })
  void expands(String text, String expected) {
    assertThat(Variables.expand(text, Map.of("A", "1"))).isEqualTo(expected);
  }

  @Test
  void takesVariablesFromEverywhere() {
    assertThat(
            variables(
                """
        {name: a, resources: {requests: {cpu: 250m}},
         envFrom: [{prefix: P_, configMapRef: {name: there}}, {secretRef: {name: gone, optional: true}}],
         env: [{name: A, value: "$(LINK)$(LATER)"}, {name: LATER, valueFrom: {secretKeyRef: {name: there, key: K}}},
          {name: SKIPPED, valueFrom: {configMapKeyRef: {name: there, key: gone, optional: true}}},
          {name: IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}},
          {name: TIER, valueFrom: {fieldRef: {fieldPath: "metadata.labels['tier']"}}},
          {name: CPU, valueFrom: {resourceFieldRef: {resource: requests.cpu}}},
          {name: MEMORY, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}]}
        """))
        .isEqualTo(
            Map.of(
                "LINK",
                "l",
                "P_K",
                "$(A)",
                "A",
                "l$(LATER)",
                "LATER",
                "$(A)",
                "IP",
                "10.244.0.5",
                "TIER",
                "front",
                "CPU",
                "1",
                "MEMORY",
                "1024"));
  }

  @Test
  void namesAMissingKey() {
    assertThatThrownBy(
            () ->
                variables(
                    "{name: a, env: [{name: A, valueFrom: {secretKeyRef: {name: there, key: gone}}}]}"))
        .hasMessage("couldn't find key gone in Secret shop/there");
  }

  @Test
  void linksServices() {
    List<Service> services =
        List.of(
            new Service(
                Manifests.yaml(
                    "{metadata: {name: my-db}, spec: {clusterIP: 10.96.0.9, ports: [{name: sql, port: 5432}, {port: 53, protocol: UDP}]}}")),
            new Service(
                Manifests.yaml(
                    "{metadata: {name: headless}, spec: {clusterIP: None, ports: [{port: 1}]}}")));
    assertThat(ServiceLinks.of(pod("{}"), services, ClusterNetwork.DEFAULT))
        .containsEntry("KUBERNETES_SERVICE_HOST", "10.96.0.1")
        .containsEntry("MY_DB_PORT", "tcp://10.96.0.9:5432")
        .containsEntry("MY_DB_SERVICE_PORT_SQL", "5432")
        .containsEntry("MY_DB_PORT_53_UDP_PROTO", "udp")
        .doesNotContainKey("HEADLESS_PORT");
    assertThat(
            ServiceLinks.of(pod("enableServiceLinks: false"), services, ClusterNetwork.DEFAULT)
                .keySet())
        .isNotEmpty()
        .allMatch(name -> name.startsWith("KUBERNETES_"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      dnsPolicy: ClusterFirst                                 | [10.96.0.10][shop.svc.cluster.local, svc.cluster.local, cluster.local, lan][ndots:5]
      {dnsPolicy: ClusterFirstWithHostNet, hostNetwork: true} | [10.96.0.10][shop.svc.cluster.local, svc.cluster.local, cluster.local, lan][ndots:5]
      {dnsPolicy: ClusterFirst, hostNetwork: true}            | [127.0.0.53][lan][edns0]
      dnsPolicy: Default                                      | [10.96.0.10][lan][edns0]
      {dnsPolicy: None, dnsConfig: {nameservers: [192.0.2.9]}} | [192.0.2.9][][]
      dnsConfig: {options: [{name: ndots, value: "1"}]}       | [10.96.0.10][shop.svc.cluster.local, svc.cluster.local, cluster.local, lan][ndots:1]
      """)
  void followsTheDnsPolicy(String spec, String expected) {
    Cri.Dns dns =
        new PodNames(pod(spec), ClusterNetwork.DEFAULT)
            .dns("# stub\r\nnameserver 127.0.0.53\r\n search lan. .\noptions edns0\n");
    assertThat("" + dns.getServersList() + dns.getSearchesList() + dns.getOptionsList())
        .isEqualTo(expected);
  }

  @Test
  void writesHosts() {
    PodNames names =
        new PodNames(
            pod(
                "{hostname: h, subdomain: s, setHostnameAsFQDN: true, hostAliases: [{ip: 192.0.2.7, hostnames: [x, z]}]}"),
            ClusterNetwork.DEFAULT);
    assertThat(names.hostname()).isEqualTo("h.s.shop.svc.cluster.local");
    assertThat(names.hosts(List.of("10.244.0.5"), () -> ""))
        .contains("10.244.0.5\th.s.shop.svc.cluster.local\th\n", "192.0.2.7\tx\tz\n");
  }

  @Test
  void aContainersSecurityOverridesThePods() {
    Pod pod =
        pod(
            """
        hostPID: true
        securityContext: {runAsUser: 1, runAsGroup: 2, fsGroup: 3, supplementalGroups: [4], seccompProfile: {type: RuntimeDefault}}
        containers: [{name: a, securityContext: {runAsUser: 5, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
        """);
    Cri.ContainerSecurity security =
        new Confinement(pod)
            .of(
                pod.spec().containers().getFirst(),
                Cri.Image.getDefaultInstance(),
                Optional.empty());
    assertThat(List.of(security.getRunAsUser().getValue(), security.getRunAsGroup().getValue()))
        .containsExactly(5L, 2L);
    assertThat(security.getSupplementalGroupsList()).containsExactly(3L, 4L);
    assertThat(security.getNoNewPrivs()).isTrue();
    assertThat(security.getCapabilities().getDropList()).containsExactly("ALL");
    assertThat(security.getSeccomp().getType()).isEqualTo(Cri.Profile.Type.RUNTIME_DEFAULT);
    assertThat(security.getNamespaces().getPid()).isEqualTo(Cri.NamespaceMode.NODE);
    assertThat(security.getMaskedPathsList()).contains("/proc/kcore");
  }
}
