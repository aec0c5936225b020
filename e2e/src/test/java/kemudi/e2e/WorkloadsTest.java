package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Jobs, DaemonSets and StatefulSets with their volumes, on a real runtime.
@ExtendWith(Clusters.class)
class WorkloadsTest {
  private Host host;
  private Kubectl kubectl;

  @BeforeEach
  void enterANamespace(Cluster shared) {
    host = shared.server();
    kubectl = shared.kubectl().inNewNamespace();
  }

  @AfterEach
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  @Test
  void anIndexedJobFillsAHostPathClaim() {
    kubectl.apply(
        """
        apiVersion: v1
        kind: PersistentVolume
        metadata: {name: OWN}
        spec: {capacity: {storage: 1Gi}, accessModes: [ReadWriteOnce], hostPath: {path: /var/lib/OWN}}
        ---
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: out}
        spec: {storageClassName: "", volumeName: OWN, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
        ---
        apiVersion: batch/v1
        kind: Job
        metadata: {name: j}
        spec:
          completions: 2
          completionMode: Indexed
          template:
            spec:
              restartPolicy: Never
              securityContext: {runAsUser: 1000, fsGroup: 2000}
              containers: [{name: c, image: BOX, command: [sh, -c, "echo $JOB_COMPLETION_INDEX >>/out/log"], volumeMounts: [{name: out, mountPath: /out}]}]
              volumes: [{name: out, persistentVolumeClaim: {claimName: out}}]
        """
            .replace("BOX", Cluster.BUSYBOX)
            .replace("OWN", kubectl.namespace()));
    kubectl.run("wait", "job/j", "--for=condition=Complete", "--timeout=40s");
    assertThat(host.read("/var/lib/" + kubectl.namespace() + "/log").lines())
        .containsExactly("0", "1");
  }

  @Test
  void aJobsContainerIsRestartedInPlaceUntilItSucceeds() {
    kubectl.apply(
        """
        apiVersion: batch/v1
        kind: Job
        metadata: {name: j}
        spec:
          template:
            spec:
              restartPolicy: OnFailure
              containers: [{name: c, image: %s, command: [sh, -c, "! mkdir /w/tried"], volumeMounts: [{name: w, mountPath: /w}]}]
              volumes: [{name: w, emptyDir: {}}]
        """
            .formatted(Cluster.BUSYBOX));
    kubectl.run("wait", "job/j", "--for=condition=Complete", "--timeout=60s");
    assertThat(kubectl.field("pods", "{.items[*].status.containerStatuses[0].restartCount}"))
        .isEqualTo("1");
  }

  private void createSet(String kind, String mounts, String more) {
    kubectl.apply(
        """
        apiVersion: apps/v1
        kind: %s
        metadata: {name: s}
        spec:
          selector: {matchLabels: {app: s}}
          template:
            metadata: {labels: {app: s}}
            spec:
              terminationGracePeriodSeconds: 1
              securityContext: {runAsUser: 1000, fsGroup: 2000}
              containers: [{name: c, image: %s, command: [sh, -c, "cat /d/log; hostname >>/d/log; sleep 3600"], volumeMounts: [%s]}]
          %s
        """
            .formatted(kind, Cluster.BUSYBOX, mounts, more));
    kubectl.awaitRollout(kind + "/s");
  }

  @Test
  void aDaemonSetRollsAndIsUndone() {
    createSet("DaemonSet", "", "");
    kubectl.run("set", "env", "daemonset/s", "COLOR=red");
    kubectl.awaitRollout("daemonset/s");
    assertThat(kubectl.field("pods", "{.items[*].spec.containers[0].env[*].value}"))
        .isEqualTo("red");
    kubectl.run("rollout", "undo", "daemonset/s");
    kubectl.awaitRollout("daemonset/s");
    assertThat(kubectl.field("pods", "{.items[*].spec.containers[0].env[*].value}")).isEmpty();
  }

  @Test
  void aStatefulSetKeepsItsNameAndDataAndNeverStartsOnALostFolder() {
    createSet(
        "StatefulSet",
        "{name: d, mountPath: /d}",
        "volumeClaimTemplates: [{metadata: {name: d}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]");
    String volume = "pv/" + kubectl.field("pvc/d-s-0", "{.spec.volumeName}");
    String folder = kubectl.field(volume, "{.spec.local.path}");
    eventually(() -> assertThat(host.exists(folder + "/log")).isTrue());

    host.run("mv", folder, folder + ".away");
    kubectl.run("delete", "pod", "s-0");
    eventually(
        () ->
            assertThat(kubectl.run("get", "events"))
                .contains("is missing, and is not made again empty"));
    assertThat(host.exists(folder)).isFalse();
    host.run("mv", folder + ".away", folder);
    kubectl.awaitRollout("statefulset/s");
    eventually(() -> assertThat(kubectl.run("logs", "s-0").lines()).containsExactly("s-0"));

    kubectl.run("delete", "statefulset/s", "pvc/d-s-0");
    eventually(() -> assertThat(kubectl.run("get", volume, "--ignore-not-found")).isEmpty());
    assertThat(host.exists(folder)).isFalse();
  }
}
