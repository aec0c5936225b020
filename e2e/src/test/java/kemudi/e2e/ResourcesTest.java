package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// What a pod is given and held to, on a real runtime and kernel.
@ExtendWith(Clusters.class)
class ResourcesTest {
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

  /// In the spec, `BOX` stands for the test image.
  private void create(String name, String spec) {
    kubectl.apply(
        "apiVersion: v1\nkind: Pod\nmetadata: {name: %s}\nspec:\n  terminationGracePeriodSeconds: 1\n"
                .formatted(name)
            + spec.replace("BOX", Cluster.BUSYBOX).indent(2));
  }

  private void await(String name, String path, String expected) {
    eventually(() -> assertThat(kubectl.field("pod/" + name, path).strip()).isEqualTo(expected));
  }

  private void resize(String cpu, String memory) {
    kubectl.run(
        "patch",
        "pod",
        "p",
        "--subresource=resize",
        "-p",
        "{\"spec\": {\"containers\": [{\"name\": \"a\", \"resources\": {\"limits\": {\"cpu\": \"%s\", \"memory\": \"%s\"}}}]}}"
            .formatted(cpu, memory));
    await("p", "{.status.containerStatuses[0].resources.limits.memory}", memory);
  }

  private String limits() {
    return kubectl
        .exec(
            "p",
            "sh",
            "-c",
            "cd /sys/fs/cgroup; cat cpu.max memory.max cpu/cpu.cfs_quota_us memory/memory.limit_in_bytes 2>/dev/null | cut -d' ' -f1 | xargs")
        .output()
        .strip();
  }

  @Test
  void aPodIsResizedInPlace() {
    create(
        "p",
        "containers: [{name: a, image: BOX, command: [sleep, '999'], resources: {requests: {cpu: 10m, memory: 8Mi}, limits: {cpu: 200m, memory: 32Mi}}}]");
    await("p", "{.status.phase}", "Running");
    resize("500m", "64Mi");
    assertThat(limits()).isEqualTo("50000 67108864");
    resize("150m", "24Mi");
    assertThat(limits()).isEqualTo("15000 25165824");
    assertThat(kubectl.field("pod/p", "{.status.containerStatuses[0].restartCount}"))
        .isEqualTo("0");
  }

  @Test
  void aPodThatWritesPastItsLimitsIsEvicted() {
    String writer =
        "image: BOX, command: [sh, -c, 'head -c 3000000 /dev/urandom >/tmp/f; sleep 999']";
    create(
        "layer",
        "containers: [{name: a, %s, resources: {limits: {ephemeral-storage: 2Mi}}}]"
            .formatted(writer));
    create(
        "volume",
        """
        volumes: [{name: v, emptyDir: {sizeLimit: 1Mi}}]
        containers: [{name: a, %s, volumeMounts: [{name: v, mountPath: /tmp}]}]
        """
            .formatted(writer));
    String fate = "{.status.phase} {.status.reason}: {.status.message}";
    await(
        "volume",
        fate,
        "Failed Evicted: Usage of EmptyDir volume \"v\" exceeds the limit \"1Mi\".");
    await(
        "layer",
        fate,
        "Failed Evicted: Pod ephemeral local storage usage exceeds the total limit of containers 2Mi.");
  }

  @Test
  void onlyAPrivilegedContainerMayMount() {
    create(
        "p",
        """
      restartPolicy: Never
      containers:
      - {name: plain, image: BOX, command: [mount, -t, tmpfs, none, /tmp]}
      - {name: privileged, image: BOX, command: [mount, -t, tmpfs, none, /tmp], securityContext: {privileged: true}}
      """);
    await("p", "{.status.containerStatuses[*].state.terminated.reason}", "Error Completed");
  }

  @Test
  void theSandboxIsFilteredAndStillReapsOrphans() {
    create(
        "p",
        """
        restartPolicy: Never
        shareProcessNamespace: true
        containers:
        - name: a
          image: BOX
          command:
          - sh
          - -c
          - |
            orphan=$(sh -c 'sleep 0.1 >/dev/null & echo $!')
            while [ -e /proc/$orphan ]; do sleep 0.05; done
            grep -E 'Name|Seccomp:' /proc/1/status | xargs
        """);
    await("p", "{.status.phase}", "Succeeded");
    assertThat(kubectl.run("logs", "p").lines()).containsExactly("Name: pause Seccomp: 2");
  }

  @Test
  void aRuntimeClassSysctlsAndALocalSeccompProfileTakeEffect() {
    String name = kubectl.namespace();
    String profile = "/var/lib/kubelet/seccomp/" + name + ".json";
    cluster.server().run("mkdir", "-p", "/var/lib/kubelet/seccomp").output();
    cluster
        .server()
        .write(
            profile,
            """
        {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [{"names": ["mkdir", "mkdirat"], "action": "SCMP_ACT_ERRNO"}]}
        """);
    kubectl.apply(
        "apiVersion: node.k8s.io/v1\nkind: RuntimeClass\nmetadata: {name: %s}\nhandler: runc"
            .formatted(name));
    try {
      create(
          "p",
          """
          restartPolicy: Never
          runtimeClassName: %s
          securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: '123'}]}
          containers:
          - name: a
            image: BOX
            command: [sh, -c, 'cat /proc/sys/net/ipv4/tcp_keepalive_time; mkdir /tmp/d 2>&1 | grep -c permitted']
            securityContext: {seccompProfile: {type: Localhost, localhostProfile: %s.json}}
          """
              .formatted(name, name));
      await("p", "{.status.phase}", "Succeeded");
      assertThat(kubectl.run("logs", "p").lines()).containsExactly("123", "1");
    } finally {
      kubectl.run("delete", "runtimeclass", name);
      cluster.server().run("rm", profile);
    }
  }
}
