package kemudi.server.kinds.pod;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.model.json.YamlReader;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodSpecTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final Variants<Pod> PODS =
      Variants.of(
          SERVER,
          Pod.TYPE,
          "spec: {automountServiceAccountToken: false, containers: [{name: app, image: app}]}");

  private static String container(String fields) {
    return "spec: {volumes: [{name: data}], containers: [{name: app, image: app, " + fields + "}]}";
  }

  @Test
  void acceptsAPodThatSetsEverythingAndChangesNothingWhenItIsWrittenBack() throws IOException {
    try (InputStream in = Variants.class.getResourceAsStream("full-pod.yaml")) {
      Pod pod = SERVER.create(Pod.TYPE, new String(in.readAllBytes(), UTF_8));
      assertThat(SERVER.client().update(pod)).isEqualTo(pod);
      assertHas(pod.spec(), "resources: {requests: {cpu: '2', memory: 1Gi, hugepages-2Mi: 4Mi}}");
      assertHas(
          pod.spec().topologySpreadConstraints().getFirst(),
          "labelSelector: {matchExpressions: [{key: track, operator: In, values: [stable]}]}");
      assertHas(
          pod.status().conditions().getFirst(), "{type: PodScheduled, reason: SchedulingGated}");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "app,Always",
    "app:latest,Always",
    "app:1,IfNotPresent",
    "host:5000/app,Always",
    "host:5000/team/app:v2,IfNotPresent",
    "App,IfNotPresent",
    "app@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef,IfNotPresent"
  })
  void choosesThePullPolicyByTheTag(String image, String policy) {
    assertThat(
            PODS.dryRun("spec: {containers: [{name: a, image: '" + image + "'}]}")
                .spec()
                .containers()
                .getFirst()
                .imagePullPolicy())
        .isEqualTo(policy);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      tty: false | BestEffort | {}
      resources: {requests: {cpu: 1}} | Burstable | {requests: {cpu: "1"}}
      resources: {limits: {cpu: 0.0001}} | Burstable | {limits: {cpu: 1m}, requests: {cpu: 1m}}
      resources: {limits: {cpu: 1, memory: 1Gi}} | Guaranteed | {limits: {cpu: "1", memory: 1Gi}, requests: {cpu: "1", memory: 1Gi}}
      """)
  void requestsItsLimitsAndGetsAQosClass(String fields, String qosClass, String resources) {
    Pod pod = PODS.dryRun(container(fields));
    assertThat(pod.status().qosClass()).isEqualTo(qosClass);
    assertThat(pod.spec().containers().getFirst().resources().json())
        .isEqualTo(YamlReader.readObject(resources));
  }

  @Test
  void warnsOfEachFieldThatItDrops() {
    assertThat(
            PODS
                .warnings(
                    """
      spec:
        hostnameOverride: other
        volumes:
        - {name: model, image: {reference: model}}
        - {name: trust, projected: {sources: [{clusterTrustBundle: {name: a, path: a}}, {podCertificate: {signerName: a}}]}}
        containers:
        - {name: a, image: a, lifecycle: {stopSignal: SIGHUP}, restartPolicy: Never, restartPolicyRules: [{action: Restart}]}
      """)
                .stream()
                .filter(warning -> warning.contains("dropped"))
                .map(warning -> warning.replaceAll("^[^\"]*\"|:.*", "")))
        .containsExactly(
            "clusterTrustBundle",
            "hostnameOverride",
            "volumes[].image",
            "podCertificate",
            "containers[].restartPolicy",
            "restartPolicyRules",
            "stopSignal");
  }

  @Test
  void dropsFieldsThatAreSwitchedOff() {
    PodSpec spec =
        PODS.dryRun(
                """
        spec:
          hostnameOverride: other
          volumes: [{name: model, image: {reference: model}}]
          containers: [{name: a, image: a, lifecycle: {stopSignal: SIGHUP}, volumeMounts: [{name: model, mountPath: /m}]}]
        """)
            .spec();
    assertThat(spec.json().keys()).doesNotContain("hostnameOverride", "volumes");
    assertThat(spec.containers().getFirst().json().keys())
        .doesNotContain("lifecycle", "volumeMounts");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      ports: [{containerPort: 0, name: Web}] | ports[0].containerPort ports[0].name
      ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1}] | ports[1].hostPort
      env: [{name: "1 odd.name"}] | -
      env: [{name: a=b, value: x, valueFrom: {fieldRef: {fieldPath: metadata.name}}}] | env[0].name env[0].valueFrom
      env: [{name: A, valueFrom: {fieldRef: {fieldPath: status.phase}}}] | env[0].valueFrom.fieldRef.fieldPath
      env: [{name: A, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 2}}}] | env[0].valueFrom.resourceFieldRef.divisor
      envFrom: [{}] | envFrom
      volumeMounts: [{name: other, mountPath: /a}, {name: data, mountPath: /a}] | volumeMounts[0].name volumeMounts[1].mountPath
      volumeMounts: [{name: data, mountPath: /a, subPath: ../b}] | volumeMounts.subPath
      volumeDevices: [{name: data, devicePath: /dev/a}] | volumeDevices[0].name
      resources: {limits: {cpu: 1}, requests: {cpu: 2}} | resources.requests
      resources: {requests: {example.com/gpu: 1, pods: 1}} | resources.limits resources.requests[pods]
      livenessProbe: {successThreshold: 2} | livenessProbe livenessProbe.successThreshold
      readinessProbe: {httpGet: {port: 0}, grpc: {port: 1}} | readinessProbe.grpc readinessProbe.httpGet.port
      lifecycle: {preStop: {sleep: {seconds: 31}}} | lifecycle.preStop.sleep
      securityContext: {privileged: true, allowPrivilegeEscalation: false, runAsUser: -1} | securityContext securityContext.runAsUser
      """)
  void blamesTheFieldsOfAContainer(String fields, String expected) {
    assertThat(blamed(() -> PODS.dryRun(container(fields))).replace("spec.containers[0].", ""))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      containers: [] | containers
      initContainers: [{name: app, image: a, livenessProbe: {}}] | initContainers[0].livenessProbe initContainers[0].name
      ephemeralContainers: [{name: debug, image: a}] | ephemeralContainers
      volumes: [{name: a, emptyDir: {}, nfs: {}}] | volumes[0].nfs
      volumes: [{name: a}, {name: a}] | volumes[1].name
      volumes: [{name: a, hostPath: {path: /a/.., type: Folder}}] | volumes[0].hostPath.path volumes[0].hostPath.type
      volumes: [{name: a, configMap: {defaultMode: 644}}] | volumes[0].configMap.defaultMode volumes[0].configMap.name
      volumes: [{name: a, gcePersistentDisk: {}}] | volumes[0].persistentDisk.pdName
      dnsPolicy: None | dnsConfig
      dnsConfig: {nameservers: [one], searches: [_srv.example., .]} | dnsConfig.nameservers[0]
      tolerations: [{operator: Exists, value: a, tolerationSeconds: 1}] | tolerations[0].effect tolerations[0].operator
      topologySpreadConstraints: [{topologyKey: zone}] | topologySpreadConstraints[0].maxSkew topologySpreadConstraints[0].whenUnsatisfiable
      affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}} | affinity.podAffinity.requiredDuringSchedulingIgnoredDuringExecution[0].topologyKey
      hostNetwork: true, securityContext: {sysctls: [{name: net.a}]} | securityContext.sysctls[0].name
      securityContext: {sysctls: [{name: foo-}, {name: kernel.shmmax}, {name: bar..}]} | securityContext.sysctls[0].name securityContext.sysctls[2].name
      hostUsers: false, hostPID: true | HostPID
      os: {name: windows}, securityContext: {runAsUser: 1} | securityContext.runAsUser
      resources: {limits: {example.com/gpu: 1}} | resources.limits[example.com/gpu]
      nodeName: a, schedulingGates: [{name: a}] | nodeName
      """)
  void blamesTheFieldsOfASpec(String fields, String expected) {
    assertThat(blamed(() -> PODS.dryRun("spec: {" + fields + "}")).replace("spec.", ""))
        .isEqualTo(expected);
  }

  @Test
  void warnsOfLikelySlips() {
    assertThat(
            PODS.warnings(
                container("env: [{name: A}, {name: A}], resources: {requests: {memory: 400m}}")))
        .satisfiesExactly(
            first ->
                assertThat(first).contains("resources.requests[memory]: fractional byte value"),
            second -> assertThat(second).contains("env[1]: hides previous definition"));
  }
}
