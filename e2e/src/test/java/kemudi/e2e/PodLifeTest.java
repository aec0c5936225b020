package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// What a pod goes through, on a real runtime.
@ExtendWith(Clusters.class)
class PodLifeTest {
  private Cluster cluster;
  private Kubectl kubectl;

  @BeforeEach
  void enterANamespace(Cluster shared) {
    cluster = shared;
    kubectl = shared.kubectl().inNewNamespace();
  }

  @AfterEach
  void leave() {
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
  }

  /// Makes pod `p`. In its spec, `BOX` stands for the test image.
  private void create(String spec) {
    kubectl.apply(
        "apiVersion: v1\nkind: Pod\nmetadata: {name: p, labels: {tier: front}}\nspec:\n"
            + spec.replace("BOX", Cluster.BUSYBOX).indent(2));
  }

  private void await(String path, String expected) {
    eventually(() -> assertThat(kubectl.field("pod/p", path)).isEqualTo(expected));
  }

  private List<String> outputOnceDone() {
    eventually(
        () -> assertThat(kubectl.field("pod/p", "{.status.phase}")).isIn("Succeeded", "Failed"));
    return kubectl.run("logs", "p").lines().toList();
  }

  @Test
  void getsItsVariablesVolumesAndNames() {
    kubectl.run("create", "configmap", "c", "--from-literal=color=red");
    kubectl.run("create", "secret", "generic", "s", "--from-literal=word=hush");
    create(
        """
        restartPolicy: Never
        hostAliases: [{ip: 192.0.2.7, hostnames: [alias]}]
        securityContext: {runAsUser: 1000, runAsGroup: 2000, fsGroup: 3000}
        initContainers:
        - {name: init, image: BOX, command: [sh, -c, "mkdir /w/sub; echo prepared >/w/sub/f"], volumeMounts: [{name: w, mountPath: /w}]}
        containers:
        - name: main
          image: BOX
          env: [{name: COLOR, valueFrom: {configMapKeyRef: {name: c, key: color}}}]
          command: [sh, -c]
          args:
          - |
            echo $(COLOR) $KUBERNETES_SERVICE_PORT `hostname` `cat /sub/f /s/word /labels`
            id -G; stat -c %g /sub/f; grep alias /etc/hosts; stat -f -c %T /m; df -k /m | awk 'NR==2{print $2}'
            ls /var/run/secrets/kubernetes.io/serviceaccount | xargs
            touch /s/x /tmp/x 2>&1 | grep -c Read-only
            grep -E 'CapBnd|NoNewPrivs|Seccomp:' /proc/self/status | xargs
          securityContext: {readOnlyRootFilesystem: true, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}, seccompProfile: {type: RuntimeDefault}}
          volumeMounts:
          - {name: w, mountPath: /sub, subPath: sub}
          - {name: s, mountPath: /s}
          - {name: m, mountPath: /m}
          - {name: d, mountPath: /labels, subPath: labels}
        volumes:
        - {name: w, emptyDir: {}}
        - {name: m, emptyDir: {medium: Memory, sizeLimit: 4Mi}}
        - {name: s, secret: {secretName: s, defaultMode: 0400}}
        - {name: d, downwardAPI: {items: [{path: labels, fieldRef: {fieldPath: metadata.labels}}]}}
        """);
    assertThat(outputOnceDone())
        .containsExactly(
            "red 443 p prepared hushtier=\"front\"",
            "2000 3000",
            "3000",
            "192.0.2.7\talias",
            "tmpfs",
            "4096",
            "ca.crt namespace token",
            "2",
            "CapBnd: 0000000000000000 NoNewPrivs: 1 Seccomp: 2");
  }

  @Test
  void seesAConfigMapChange() {
    kubectl.run("create", "configmap", "c", "--from-literal=color=red");
    create(
        """
        restartPolicy: Never
        containers: [{name: main, image: BOX, command: [sh, -c, "until grep blue /c/color; do sleep 0.1; done"], volumeMounts: [{name: c, mountPath: /c}]}]
        volumes: [{name: c, configMap: {name: c}}]
        """);
    await("{.status.phase}", "Running");
    kubectl.run("patch", "configmap", "c", "-p", "{\"data\": {\"color\": \"blue\"}}");
    assertThat(kubectl.run("logs", "--follow", "p")).isEqualTo("blue");
  }

  @Test
  void cannotLeaveAVolumeByALinkInASubPath() {
    String outside = Host.HOME + "/" + kubectl.namespace();
    cluster.server().write(outside + "/file", "not the pod's");
    create(
        """
        initContainers: [{name: init, image: BOX, command: [ln, -s, %s, /w/out], volumeMounts: [{name: w, mountPath: /w}]}]
        containers: [{name: main, image: BOX, volumeMounts: [{name: w, mountPath: /x, subPath: out}]}]
        volumes: [{name: w, emptyDir: {}}]
        """
            .formatted(outside));
    await("{.status.containerStatuses[0].state.waiting.reason}", "CreateContainerConfigError");
    assertThat(kubectl.field("pod/p", "{.status.containerStatuses[0].state.waiting.message}"))
        .contains("leads out of the volume");
  }

  @Test
  void leavesAHostPathIntactAndNothingElse() {
    String folder = Host.HOME + "/" + kubectl.namespace();
    create(
        """
        restartPolicy: Never
        containers: [{name: main, image: BOX, command: [sh, -c, "echo kept >/h/file"], resources: {requests: {cpu: 10m}}, volumeMounts: [{name: h, mountPath: /h, subPath: sub}]}]
        volumes: [{name: h, hostPath: {path: %s, type: DirectoryOrCreate}}]
        """
            .formatted(folder));
    await("{.status.phase}", "Succeeded");
    String uid = kubectl.field("pod/p", "{.metadata.uid}");
    kubectl.run("delete", "pod", "p");
    eventually(
        () ->
            assertThat(
                    cluster
                        .server()
                        .sh(
                            "cat /proc/mounts; ls /var/lib/kemudi/pods /run/kemudi/pods /var/log/pods; ls -R /sys/fs/cgroup")
                        .out())
                .doesNotContain(uid));
    assertThat(cluster.server().read(folder + "/sub/file")).isEqualTo("kept");
  }

  @Test
  void backsOffFromACrashAndKeepsItsLastWords() {
    create(
        """
        containers: [{name: main, image: BOX, command: [sh, -c, "echo first; echo doomed; exit 3"], terminationMessagePolicy: FallbackToLogsOnError}]
        """);
    await("{.status.containerStatuses[0].state.waiting.reason}", "CrashLoopBackOff");
    assertThat(
            kubectl.field(
                "pod/p",
                "{.status.containerStatuses[0].lastState.terminated['exitCode', 'message']}"))
        .isEqualTo("3 first\ndoomed");
    assertThat(kubectl.run("logs", "--previous", "--tail=1", "p")).isEqualTo("doomed");
  }

  @Test
  void saysThatItsCommandIsMissing() {
    create("{restartPolicy: Never, containers: [{name: main, image: BOX, command: [absent]}]}");
    await(
        "{.status.phase} {.status.containerStatuses[0].state.terminated.reason}",
        "Failed StartError");
  }

  @Test
  void isKilledAtItsMemoryLimit() {
    create(
        "{restartPolicy: Never, containers: [{name: main, image: BOX, command: [sh, -c, 'sleep 1; exec dd if=/dev/zero of=/dev/null bs=200M'], resources: {limits: {memory: 32Mi}}}]}");
    await(
        "{.status.phase} {.status.containerStatuses[0].state.terminated.reason}",
        "Failed OOMKilled");
  }

  @Test
  void isProbedAndRestarted() {
    create(
        """
        terminationGracePeriodSeconds: 1
        containers:
        - name: main
          image: BOX
          command: [sh, -c, "touch /tmp/up; exec httpd -f -p 8080 -h /tmp"]
          lifecycle: {postStart: {exec: {command: [touch, /tmp/hooked]}}}
          startupProbe: {tcpSocket: {port: 8080}, periodSeconds: 1, failureThreshold: 60}
          readinessProbe: {httpGet: {port: 8080, path: /hooked}}
          livenessProbe: {exec: {command: [rm, /tmp/up]}, initialDelaySeconds: 2, periodSeconds: 2, timeoutSeconds: 10, failureThreshold: 1}
        """);
    await("{.status.containerStatuses[0].ready}", "true");
    eventually(
        () ->
            assertThat(kubectl.field("pod/p", "{.status.containerStatuses[0].restartCount}"))
                .isNotEqualTo("0"));
    assertThat(kubectl.run("events"))
        .contains(
            "Liveness probe failed: rm: can't remove '/tmp/up'",
            "failed liveness probe, will be restarted");
  }

  @Test
  void endsInOrder() {
    String folder = Host.HOME + "/" + kubectl.namespace();
    String script =
        "trap 'echo $0 >>/h/order; exit' TERM; touch /tmp/up; while :; do sleep 0.1; done";
    create(
        """
        initContainers:
        - {name: side, image: BOX, restartPolicy: Always, command: [sh, -c, "%1$s", side], volumeMounts: [{name: h, mountPath: /h}]}
        containers:
        - name: main
          image: BOX
          command: [sh, -c, "%1$s", main]
          readinessProbe: {exec: {command: [ls, /tmp/up]}, periodSeconds: 1, timeoutSeconds: 10}
          lifecycle: {preStop: {exec: {command: [sh, -c, "echo hook >>/h/order"]}}}
          volumeMounts: [{name: h, mountPath: /h}]
        volumes: [{name: h, hostPath: {path: %2$s, type: DirectoryOrCreate}}]
        """
            .formatted(script, folder));
    await("{.status.containerStatuses[0].ready}", "true");
    kubectl.run("delete", "pod", "p");
    assertThat(cluster.server().read(folder + "/order")).isEqualTo("hook\nmain\nside");
  }

  @Test
  void sharesTheMachinesNamespaces() {
    create(
        "{restartPolicy: Never, hostNetwork: true, hostPID: true, hostIPC: true, containers: [{name: main, image: BOX, command: [sh, -c, 'hostname; cat /proc/1/comm']}]}");
    assertThat(outputOnceDone())
        .containsExactly(cluster.server().name(), cluster.server().read("/proc/1/comm"));
    assertThat(kubectl.field("pod/p", "{.status.podIP}")).isEqualTo(cluster.server().address());
  }

  @Test
  void outlivesContainerd() {
    create(
        "{terminationGracePeriodSeconds: 1, containers: [{name: main, image: BOX, command: [sh, -c, 'echo $RANDOM; until [ -e /h/go ]; do sleep 0.1; done; rm /h/go'], volumeMounts: [{name: h, mountPath: /h}]}], volumes: [{name: h, hostPath: {path: %s/%s}}]}"
            .formatted(Host.HOME, kubectl.namespace()));
    await("{.status.phase}", "Running");
    String pid = containerdPid();
    cluster.server().sh("kill -9 \"$1\"", pid).output();
    eventually(() -> assertThat(containerdPid()).isNotEmpty().isNotEqualTo(pid));
    assertThat(kubectl.field("pod/p", "{.status.containerStatuses[0].restartCount}"))
        .isEqualTo("0");
    cluster.server().write(Host.HOME + "/" + kubectl.namespace() + "/go", "");
    await(
        "{.status.containerStatuses[0].restartCount} {.status.containerStatuses[0].lastState.terminated.exitCode}",
        "1 0");
  }

  private String containerdPid() {
    return cluster.server().sh("grep -lx containerd /proc/[0-9]*/comm | cut -d/ -f3").out().strip();
  }
}
