package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.schema.BuiltInSchemas;
import kemudi.model.schema.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// No field of a pod is met with silence: each is listed as honoured, or shown to draw a word.
class PodFieldsTest extends OnANode {
  private static final String CONTAINER =
      """
      args command env envFrom image imagePullPolicy lifecycle livenessProbe name ports readinessProbe
      resizePolicy resources securityContext startupProbe stdin stdinOnce terminationMessagePath
      terminationMessagePolicy tty volumeMounts workingDir""";

  /// By type, the fields that the node, the scheduler or admission acts on.
  private static final Map<String, String> HONOURED =
      Map.ofEntries(
          Map.entry(
              "PodSpec",
              """
          activeDeadlineSeconds affinity automountServiceAccountToken containers dnsConfig dnsPolicy
          enableServiceLinks ephemeralContainers hostAliases hostIPC hostNetwork hostPID hostname
          hostnameOverride imagePullSecrets initContainers nodeName nodeSelector os overhead
          preemptionPolicy priority priorityClassName readinessGates resources restartPolicy
          runtimeClassName schedulerName schedulingGates securityContext serviceAccount
          serviceAccountName setHostnameAsFQDN shareProcessNamespace subdomain
          terminationGracePeriodSeconds tolerations topologySpreadConstraints volumes"""),
          Map.entry("Container", CONTAINER),
          Map.entry("EphemeralContainer", CONTAINER + " targetContainerName"),
          Map.entry(
              "PodSecurityContext",
              """
          appArmorProfile fsGroup fsGroupChangePolicy runAsGroup runAsNonRoot runAsUser
          seLinuxChangePolicy seLinuxOptions seccompProfile supplementalGroups sysctls"""),
          Map.entry(
              "SecurityContext",
              """
          allowPrivilegeEscalation appArmorProfile capabilities privileged procMount
          readOnlyRootFilesystem runAsGroup runAsNonRoot runAsUser seLinuxOptions seccompProfile"""),
          Map.entry(
              "Volume",
              "configMap downwardAPI emptyDir ephemeral hostPath name nfs persistentVolumeClaim projected secret"),
          Map.entry("VolumeMount", "mountPath mountPropagation name readOnly subPath subPathExpr"),
          Map.entry("VolumeProjection", "configMap downwardAPI secret serviceAccountToken"),
          Map.entry("EmptyDirVolumeSource", "medium sizeLimit"),
          Map.entry("EnvVarSource", "configMapKeyRef fieldRef resourceFieldRef secretKeyRef"),
          Map.entry("Lifecycle", "postStart preStop"),
          Map.entry("ResourceRequirements", "limits requests"));

  private static final String OTHER_VOLUMES =
      """
      awsElasticBlockStore azureDisk azureFile cephfs cinder csi fc flexVolume flocker
      gcePersistentDisk gitRepo glusterfs image iscsi photonPersistentDisk portworxVolume quobyte rbd
      scaleIO storageos vsphereVolume""";

  /// A field that is not honoured, or not with every value, and a pod that sets it.
  record Row(String type, String field, String spec) {
    static Row ofPod(String type, String field, String yaml) {
      return new Row(type, field, "{%s, containers: [{name: a}]}".formatted(yaml));
    }

    static Row ofContainer(String type, String field, String yaml) {
      return new Row(
          type,
          field,
          "{volumes: [{name: v, emptyDir: {}}], containers: [{name: a, %s}]}".formatted(yaml));
    }

    static Row ofVolume(String type, String field, String yaml) {
      return new Row(
          type,
          field,
          "{volumes: [{name: v, %s}], containers: [{name: a, volumeMounts: [{name: v, mountPath: /v}]}]}"
              .formatted(yaml));
    }
  }

  static List<Row> notHonoured() {
    List<Row> rows =
        new ArrayList<>(
            List.of(
                Row.ofPod("PodSpec", "hostUsers", "hostUsers: false"),
                Row.ofPod("PodSpec", "resourceClaims", "resourceClaims: [{name: c}]"),
                Row.ofPod(
                    "PodSecurityContext",
                    "supplementalGroupsPolicy",
                    "securityContext: {supplementalGroupsPolicy: Strict}"),
                Row.ofPod(
                    "PodSecurityContext",
                    "windowsOptions",
                    "securityContext: {windowsOptions: {runAsUserName: a}}"),
                Row.ofContainer(
                    "SecurityContext",
                    "windowsOptions",
                    "securityContext: {windowsOptions: {runAsUserName: a}}"),
                Row.ofContainer(
                    "VolumeMount",
                    "recursiveReadOnly",
                    "volumeMounts: [{name: v, mountPath: /v, recursiveReadOnly: Enabled}]"),
                Row.ofContainer(
                    "EnvVarSource",
                    "fileKeyRef",
                    "env: [{name: A, valueFrom: {fileKeyRef: {key: a}}}]"),
                Row.ofContainer("Lifecycle", "stopSignal", "lifecycle: {stopSignal: SIGHUP}"),
                Row.ofContainer(
                    "ResourceRequirements", "claims", "resources: {claims: [{name: c}]}"),
                Row.ofVolume(
                    "VolumeProjection",
                    "clusterTrustBundle",
                    "projected: {sources: [{clusterTrustBundle: {path: a}}]}"),
                Row.ofVolume(
                    "VolumeProjection",
                    "podCertificate",
                    "projected: {sources: [{podCertificate: {keyType: a}}]}")));
    Map.of(
            "restartPolicy",
            "Never",
            "restartPolicyRules",
            "[{action: Restart}]",
            "volumeDevices",
            "[{name: v}]")
        .forEach(
            (field, value) -> {
              rows.add(Row.ofContainer("Container", field, field + ": " + value));
              rows.add(
                  Row.ofPod(
                      "EphemeralContainer",
                      field,
                      "ephemeralContainers: [{name: e, image: app, %s: %s}]"
                          .formatted(field, value)));
            });
    words(OTHER_VOLUMES).forEach(kind -> rows.add(Row.ofVolume("Volume", kind, kind + ": {}")));
    return rows;
  }

  private static List<String> words(String text) {
    return List.of(text.split("\\s+"));
  }

  @Test
  void everyFieldIsInExactlyOneList() {
    HONOURED.forEach(
        (type, honoured) ->
            assertThat(
                    Stream.concat(
                        words(honoured).stream(),
                        notHonoured().stream()
                            .filter(row -> row.type().equals(type))
                            .map(Row::field)))
                .as(type)
                .containsExactlyInAnyOrderElementsOf(
                    BuiltInSchemas.named("io.k8s.api.core.v1." + type).fields().stream()
                        .map(Schema.Field::name)
                        .toList()));
  }

  @ParameterizedTest
  @MethodSource("notHonoured")
  void whatIsNotHonouredIsNamedInAnEvent(Row row) {
    put("web", row.spec());
    eventually(
        () ->
            assertThat(node.events())
                .anyMatch(
                    event ->
                        event.matches(
                            "(NotSupported|Failed|FailedMount): .*\\b" + row.field() + "\\b.*")));
  }
}
