package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// A node that is pointed at a runtime which someone else runs.
@ExtendWith(Clusters.class)
class OutsideRuntimeTest {
  private static final String SOCKET = "/run/containerd/containerd.sock";
  private static final String SANDBOX_IMAGE = "localhost:5000/sandbox";

  @Test
  void runsPodsThereAndTakesOnlyThemAway(Testnet testnet) {
    Host host = testnet.host(1);
    host.write(
        "/etc/outside.toml",
        """
        version = 2
        disabled_plugins = ["io.containerd.internal.v1.opt"]
        [plugins."io.containerd.grpc.v1.cri"]
        sandbox_image = "%s"
        restrict_oom_score_adj = true
        cni.bin_dir = "/usr/lib/cni"
        """
            .formatted(SANDBOX_IMAGE));
    host.start("containerd", "--config", "/etc/outside.toml");
    eventually(() -> host.run("ctr", "version").output());
    host.write("/etc/node.yaml", "runtimeSocket: " + SOCKET);
    Kubectl kubectl = Cluster.start(testnet, "--config", "/etc/node.yaml").kubectl();
    host.crane("mutate", "--cmd", "sleep,1000000", "-t", SANDBOX_IMAGE, Cluster.BUSYBOX).output();

    kubectl.apply(Cluster.webApp("web", 1));
    kubectl.awaitRollout("deployment/web");
    eventually(() -> assertThat(kubectl.run("logs", "deployment/web")).isEqualTo("serving"));
    assertThat(containers(host)).hasSize(2);
    assertThat(host.exists("/run/kemudi/containerd")).isFalse();

    host.kemudi("down").output();
    assertThat(containers(host)).isEmpty();
  }

  private static List<String> containers(Host host) {
    return host.run(
            "ctr", "--address", SOCKET, "--namespace", "k8s.io", "containers", "ls", "--quiet")
        .output()
        .lines()
        .toList();
  }
}
