package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// A node whose data folder is on a small disk of its own, which fills up.
@ExtendWith(Clusters.class)
class FullDiskTest {
  private static final String DATA = "/var/lib/kemudi";
  private static final String PRESSURE = "{.status.conditions[?(@.type=='DiskPressure')].message}";

  @Test
  void evictsPodsAndRemovesImagesButNoOnlyCopy(Testnet testnet) {
    Host host = testnet.host(1);
    host.sh("mkdir $1 && mount -t tmpfs -o size=1g,mode=755 tmpfs $1", DATA).output();
    Kubectl kubectl = Cluster.start(testnet).kubectl().inNewNamespace();
    for (String name : List.of("spare", "only")) {
      host.crane(
              "mutate",
              Cluster.BUSYBOX,
              "--env",
              "NAME=" + name,
              "-t",
              "localhost:5000/" + name + ":1")
          .output();
      kubectl.run(
          "run", name, "--image=localhost:5000/" + name + ":1", "--restart=Never", "--", "true");
    }
    kubectl.run("run", "web", "--image=" + Cluster.BUSYBOX, "--", "sleep", "999");
    eventually(
        () ->
            assertThat(kubectl.field("pods", "{.items[*].status.phase}"))
                .isEqualTo("Succeeded Succeeded Running"));
    kubectl.run("delete", "pod", "spare", "only");
    host.kemudi("image", "rm", "localhost:5000/only:1").output();
    host.kemudi("stop").output(); // a daemon spares the images that it has just used
    host.kemudi("up").output();

    pushesFailFirst(host, kubectl);

    // The disk shrinks, and a file that no pod owns takes all but a twenty-fifth of it.
    host.sh(
            "mount -o remount,size=250m $1 && fallocate -l $(($(df -k --output=avail $1 | tail -1) - 10000))K $1/filler",
            DATA)
        .output();
    eventually(
        () ->
            assertThat(kubectl.field("pod/web", "{.status.reason}: {.status.message}"))
                .startsWith("Evicted: The node was low on resource: ephemeral-storage."));
    assertThat(kubectl.field("node/" + host.name(), PRESSURE)).contains(DATA, "eviction-disk");
    eventually(
        () ->
            assertThat(kubectl.field("node/" + host.name(), "{.spec.taints[*].key}"))
                .isEqualTo("node.kubernetes.io/disk-pressure"));
    eventually(
        () ->
            assertThat(
                    host.run(
                            "ctr",
                            "--address=/run/kemudi/containerd/containerd.sock",
                            "--namespace=k8s.io",
                            "images",
                            "ls",
                            "-q")
                        .output())
                .contains("localhost:5000/only:1", "localhost/kemudi/sandbox:1")
                .doesNotContain("spare"));

    kubectl.apply(
        """
    apiVersion: v1
    kind: Pod
    metadata: {name: after}
    spec:
      priorityClassName: system-node-critical
      tolerations: [{operator: Exists}]
      restartPolicy: Never
      containers: [{name: a, image: "localhost:5000/only:1", command: ["true"]}]
    """);
    eventually(
        () -> assertThat(kubectl.field("pod/after", "{.status.phase}")).isEqualTo("Succeeded"));
  }

  @Test
  void onEtcdReadsAndDeletionsGoOnAndWritesReturn(@Testnet.Size(1) Testnet testnet) {
    Host host = testnet.host(1);
    host.sh("mkdir $1 && mount -t tmpfs -o size=600m,mode=755 tmpfs $1", DATA).output();
    host.kemudi("up", "--store", "etcd", "--no-node").output();
    Kubectl kubectl = host.kubectl();
    kubectl.run("create", "configmap", "kept");
    kubectl.run("create", "configmap", "doomed");

    host.sh("fallocate -l $(($(df -k --output=avail $1 | tail -1) - 10000))K $1/filler", DATA)
        .output();
    eventually(
        () ->
            assertThat(kubectl.attempt("create", "configmap", "refused").error())
                .contains(DATA + "/etcd is full", "256 MiB"));
    eventually(() -> kubectl.run("delete", "configmap", "doomed", "--ignore-not-found"));
    assertThat(kubectl.run("get", "configmaps"))
        .contains("kept")
        .doesNotContain("doomed", "refused");

    host.run("rm", DATA + "/filler").output();
    kubectl.run("create", "configmap", "taken");
  }

  /// With 400 MB free the registry's reserve is touched, and no other.
  private static void pushesFailFirst(Host host, Kubectl kubectl) {
    String[] push = {
      "mutate", Cluster.BUSYBOX, "--env", "NAME=late", "-t", "localhost:5000/late:1"
    };
    host.sh("fallocate -l $(($(df -k --output=avail $1 | tail -1) - 400000))K $1/filler", DATA)
        .output();

    Run refused = host.crane(push);
    assertThat(refused.succeeded()).isFalse();
    assertThat(refused.toString()).contains("keeps 512 MiB for the cluster");
    kubectl.run("create", "configmap", "still-taken");
    host.crane("validate", "--remote", Cluster.BUSYBOX).output();
    assertThat(kubectl.field("pod/web", "{.status.phase}")).isEqualTo("Running");

    host.run("rm", DATA + "/filler").output();
    host.crane(push).output();
  }
}
