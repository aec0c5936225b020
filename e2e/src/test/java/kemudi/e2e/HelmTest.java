package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.host.SafeFiles;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// Stock helm 4, which installs by server-side apply and waits by kstatus.
@ExtendWith(Clusters.class)
class HelmTest {
  @TempDir Path chart;

  @BeforeEach
  void writeChart() throws IOException {
    SafeFiles.write(
        chart.resolve("Chart.yaml"),
        "{apiVersion: v2, name: shop, version: 1.0.0, kubeVersion: '>=1.34.0'}");
    SafeFiles.write(chart.resolve("values.yaml"), "{replicas: 0, extra: false}");
    SafeFiles.write(
        chart.resolve("templates/web.yaml"),
        Cluster.webApp("web", 1).replace("replicas: 1", "replicas: {{ .Values.replicas }}"));
    SafeFiles.write(
        chart.resolve("templates/config.yaml"),
        """
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: facts}
        data:
          revision: "{{ .Release.Revision }}"
          sees-old-groups: "{{ .Capabilities.APIVersions.Has "extensions/v1beta1" }}"
          sees-openshift: "{{ contains "openshift" (join " " .Capabilities.APIVersions) }}"
        {{- if .Values.extra }}
        ---
        apiVersion: v1
        kind: Secret
        metadata: {name: extra}
        stringData: {word: please}
        {{- end }}
        """);
  }

  @Test
  void aChartIsInstalledUpgradedRolledBackAndUninstalled(Kubectl kubectl) {
    kubectl.helm("install", "shop", chart.toString(), "--wait");
    assertThat(kubectl.get(ConfigMap.TYPE, "facts").data())
        .isEqualTo(Map.of("revision", "1", "sees-old-groups", "false", "sees-openshift", "false"));
    String address = kubectl.field("service/web", "{.spec.clusterIP}");

    kubectl.helm("upgrade", "shop", chart.toString(), "--set", "extra=true", "--wait");
    assertThat(kubectl.field("configmap/facts", "{.data.revision}")).isEqualTo("2");
    assertThat(kubectl.field("secret/extra", "{.data.word}")).isEqualTo("cGxlYXNl");

    kubectl.helm("rollback", "shop", "1", "--wait");
    assertThat(kubectl.field("configmap/facts", "{.data.revision}")).isEqualTo("1");
    assertThat(kubectl.attempt("get", "secret/extra", "--ignore-not-found").output()).isEmpty();
    assertThat(kubectl.field("service/web", "{.spec.clusterIP}")).isEqualTo(address);
    assertThat(kubectl.helm("history", "shop")).contains("Rollback to 1");

    kubectl.helm("uninstall", "shop", "--wait");
    eventually(() -> assertThat(kubectl.run("get", "all,secrets", "-o", "name")).isEmpty());
  }

  @Test
  void waitingEndsOnceThePodsAreReady(Cluster cluster) {
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    kubectl.helm("install", "shop", chart.toString(), "--set", "replicas=2", "--wait");
    assertThat(kubectl.field("deployment/web", "{.status.readyReplicas}")).isEqualTo("2");
    kubectl.helm("uninstall", "shop", "--wait");
  }
}
