package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// `token` and `join` on the shared cluster of three, with its spare host as the newcomer.
@ExtendWith(Clusters.class)
class JoinTest {
  private static final String READY = "{.status.conditions[?(@.type=='Ready')].status}";
  private static final String LOCALNET = "/proc/sys/net/ipv4/conf/all/route_localnet";
  private static final String STATIC_POD = "/etc/kubernetes/manifests/early.yaml";

  @Test
  void workersAreReadyAtTheirAddresses(Trio trio) {
    for (Host worker : trio.workers()) {
      assertThat(
              trio.kubectl()
                  .field("node/" + worker.name(), READY + " {.status.addresses[0].address}"))
          .isEqualTo("True " + worker.address());
    }
    Host worker = trio.workers().getFirst();
    assertThat(worker.kemudi("status").output())
        .contains("(worker)", "https://10.10.0.1:6443", "host3");
    assertThat(worker.kemudi("token").error()).contains("is a worker", "10.10.0.1");
  }

  @Test
  void aJoinThatFailsSaysWhyAndChangesNothing(Trio trio, Cluster another) {
    Host spare = trio.cluster().testnet().host(4);
    String snapshot =
        "ls -A /etc /run /var/lib /var/log; ip -br link; ip route; nft list ruleset; cat /etc/hosts; pgrep -x 'java|containerd' || true";
    String before = spare.sh(snapshot).output();
    String brief = trio.server().kemudi("token", "--ttl", "1s").output();
    String token = trio.cluster().token();
    String uid = trio.kubectl().field("node/host2", "{.metadata.uid}");

    assertThat(spare.kemudi("join", token.substring(0, 60)).error()).contains("token is damaged");
    // Each testnet has the same addresses, so that token leads to this server too.
    assertThat(spare.kemudi("join", another.token()).error())
        .contains("of another cluster", "10.10.0.1:6443");
    assertThat(joinWithReadOnly(spare, "/proc/sys/net/ipv4/ip_forward", token).error())
        .contains("net.ipv4.ip_forward=1");
    assertThat(spare.kemudi("join", token, "--node-name", "host2").error())
        .contains("host2 is taken", "--node-name");
    assertThat(
            spare
                .runWithInput(
                    "runtimeSocket: /run/none.sock",
                    "sh",
                    "-c",
                    "cat >/run/c.yaml; \"$@\"; e=$?; rm /run/c.yaml; exit $e",
                    "sh",
                    Checkout.LAUNCHER.toString(),
                    "join",
                    token,
                    "--config",
                    "/run/c.yaml")
                .error())
        .contains("no runtime socket at /run/none.sock");
    trio.server()
        .sh(
            "nft 'table inet wall { chain in { type filter hook input priority 0; ip saddr 10.10.0.4 tcp dport 6443 drop; }; }'")
        .output();
    try {
      assertThat(spare.kemudi("join", token).error())
          .contains("cannot be reached at 10.10.0.1:6443", "firewall");
    } finally {
      trio.server().run("nft", "delete table inet wall").output();
    }
    assertThat(spare.kemudi("join", brief).error()).contains("token expired", "`kemudi token`");

    assertThat(spare.sh(snapshot).output()).isEqualTo(before);
    assertThat(trio.kubectl().field("node/host2", "{.metadata.uid}")).isEqualTo(uid);
    assertThat(trio.kubectl().run("get", "nodes", "-o", "name")).hasLineCount(3);
  }

  @Test
  void anAwkwardMachineJoinsServesIsRemovedAndJoinsAgain(Trio trio) {
    Host spare = trio.cluster().testnet().host(4);
    Kubectl kubectl = trio.kubectl().inNewNamespace();
    String token = trio.cluster().token();
    String node = "node/box.example.com";
    spare.run("hostname", "Box.Example.COM").output();
    spare.sh("mount --bind -o ro $1 $1", LOCALNET).output();
    spare.write(
        STATIC_POD,
        "---\n{apiVersion: v1, kind: Pod, metadata: {name: early, namespace: %s}, spec: {terminationGracePeriodSeconds: 1, containers: [{name: a, image: '%s', command: [sleep, '1000']}]}}"
            .formatted(kubectl.namespace(), Cluster.BUSYBOX));
    try {
      spare
          .run(
              "env",
              "HTTPS_PROXY=http://127.0.0.1:9",
              "https_proxy=http://127.0.0.1:9",
              Checkout.LAUNCHER.toString(),
              "join",
              token)
          .output();
      assertThat(kubectl.field(node, READY)).isEqualTo("True");

      kubectl.apply(Cluster.webApp("web", 1));
      String port = kubectl.field("service/web", "{.spec.ports[0].nodePort}");
      eventually(() -> assertThat(spare.fetch("localhost:" + port)).startsWith("web-"));
      eventually(
          () ->
              assertThat(kubectl.field("pod/early-box.example.com", "{.status.phase}"))
                  .isEqualTo("Running"));
      kubectl.run("delete", "deployment,service", "web");
      spare.run("rm", STATIC_POD).output();

      kubectl.run("delete", node);
      assertThat(spare.kemudi("status").error()).contains("has been removed");
      assertThat(kubectl.attempt("get", node).error()).contains("not found");

      spare.kemudi("join", token).output();
      assertThat(kubectl.field(node, READY)).isEqualTo("True");
      spare.kemudi("down").output();
      assertThat(spare.run("nft", "list", "ruleset").output()).isEmpty();
      assertThat(spare.kemudi("up").output()).contains("as a worker");
    } finally {
      spare.sh("rm -f $1; umount $2", STATIC_POD, LOCALNET).output();
      spare.kemudi("reset", "--yes").output();
      spare.run("hostname", spare.name()).output();
      kubectl.run("delete", node, "--ignore-not-found");
    }
    assertThat(spare.exists("/var/lib/kemudi")).isFalse();
  }

  /// Joins with a sysctl that is 0 and cannot be changed, as in some containers.
  private static Run joinWithReadOnly(Host host, String sysctl, String token) {
    String was = host.read(sysctl);
    host.sh("echo 0 >$1; mount --bind -o ro $1 $1", sysctl).output();
    try {
      return host.kemudi("join", token);
    } finally {
      host.sh("umount $1; echo $2 >$1", sysctl, was).output();
    }
  }
}
