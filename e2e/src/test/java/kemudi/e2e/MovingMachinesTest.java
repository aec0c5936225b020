package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Machines whose addresses are not the obvious ones, or do not stay.
@ExtendWith(Clusters.class)
class MovingMachinesTest {
  /// As under VirtualBox: a second card with the same address on every machine, and the default
  /// route.
  private static final String SECOND_CARD =
      "ip link add n0 type veth peer name n1; ip link set n1 up; ip link set n0 up; ip addr add 10.0.2.15/24 dev n0; ip route replace default dev n0";

  private static final String HELLO =
      Checkout.read("examples/three-machines/hello.yaml")
          .replace("localhost:5000/kemudi-demo:1", "kubernetes-master:5000/hello-node:v1");

  @Test
  void aNodePortAnswersEverywhereWithTwoCardsAndAfterAddressesChange(
      @Testnet.Size(3) Testnet three) {
    Host server = three.host(1);
    Host worker = three.host(2);
    List<Host> nodes = List.of(server, worker, three.host(3));
    nodes.forEach(host -> host.sh(SECOND_CARD).output());
    server.run("hostname", "kubernetes-master").output();
    Kubectl kubectl = Trio.start(three).kubectl();
    eventually(() -> assertAddresses(kubectl, "10.10.0.1", "10.10.0.2"));

    server.crane("copy", Cluster.BUSYBOX, "localhost:5000/hello-node:v1").output();
    Run applied = kubectl.attemptWithInput(HELLO, "apply", "-f", "-");
    applied.output();
    assertThat(applied.err()).contains("Warning", "extensions/v1beta1", "apps/v1");
    kubectl.awaitRollout("deployment/hello");
    String port = kubectl.field("service/hello", "{.spec.ports[0].nodePort}");
    List<String> pods = List.of(kubectl.field("pods", "{.items[*].metadata.name}").split(" ", -1));
    String onWorker =
        kubectl.run(
            "get",
            "pods",
            "--field-selector=spec.nodeName=host2",
            "-o",
            "jsonpath={.items[0].metadata.name}");
    assertThat(kubectl.run("logs", onWorker)).isEqualTo("serving");
    assertThat(pods).hasSize(4);
    for (Host node : nodes) {
      assertAllAnswer(three.outside(), node.address(), port, pods);
      assertAllAnswer(server, node.address(), port, pods);
      assertAllAnswer(node, "localhost", port, pods);
    }

    move(worker, "10.10.0.2", "10.10.0.12");
    eventually(() -> assertAddresses(kubectl, "10.10.0.1", "10.10.0.12"));
    move(server, "10.10.0.1", "10.10.0.11");
    eventually(() -> assertAddresses(kubectl, "10.10.0.11", "10.10.0.12"));
    eventually(
        () -> assertThat(worker.kemudi("status").output()).contains("https://10.10.0.11:6443"));
    eventually(() -> assertThat(kubectl.run("logs", onWorker)).isEqualTo("serving"));
    assertAllAnswer(three.outside(), "10.10.0.12", port, pods);

    server.kemudi("stop").output();
    worker.kemudi("stop").output();
    assertThat(worker.kemudi("up").output()).contains("keeps trying to reach its server");
    assertThat(worker.kemudi("status").error()).contains("10.10.0.11:6443");
    assertAllAnswer(worker, "localhost", port, pods);
    server.kemudi("up").output();
    eventually(() -> worker.kemudi("status").output());
    assertThat(kubectl.field("pods", "{.items[*].status.containerStatuses[0].restartCount}"))
        .isEqualTo("0 0 0 0");
  }

  @Test
  void aServerBehindNatIsReachedAtItsPublicAddress(Testnet net) {
    Host server = net.host(1);
    Host far = net.host(2);
    Kubectl kubectl = server.kubectl();
    net.outside()
        .sh(
            "nft 'table ip gate { chain in { type nat hook prerouting priority -100; ip daddr 203.0.113.9 dnat to 10.10.0.1; }; chain out { type nat hook postrouting priority 100; ct status dnat masquerade; }; }'")
        .output();
    far.run("ip", "route", "add", "unreachable", "10.10.0.1").output();
    server.kemudi("up", "--no-node").output();
    String pid = server.daemonPid();

    server.kemudi("config", "set", "public-address", "203.0.113.9").output();
    far.write("/run/kubeconfig", server.kemudi("kubeconfig").output());
    assertThat(
            far.run("kubectl", "--kubeconfig", "/run/kubeconfig", "get", "--raw", "/readyz")
                .output())
        .isEqualTo("ok");
    assertThat(new Cluster(net).join(far).kemudi("status").output())
        .contains("https://203.0.113.9:6443");

    server.run("ip", "addr", "add", "10.10.0.77/16", "dev", "eth0").output();
    eventually(() -> kubectl.run("--server=https://10.10.0.77:6443", "get", "nodes"));
    assertThat(server.daemonPid()).isEqualTo(pid);
  }

  private static void move(Host host, String from, String to) {
    host.sh("ip addr del $1/16 dev eth0; ip addr add $2/16 dev eth0", from, to).output();
  }

  private static void assertAddresses(Kubectl kubectl, String server, String worker) {
    assertThat(kubectl.field("nodes", "{.items[*].status.addresses[0].address}"))
        .isEqualTo(worker + " 10.10.0.3 " + server);
    assertThat(kubectl.field("endpointslice/kubernetes", "{.endpoints[0].addresses[0]}"))
        .isEqualTo(server);
  }

  private static void assertAllAnswer(Host from, String host, String port, List<String> pods) {
    eventually(
        () ->
            assertThat(
                    from.sh(
                            "curl -fsS -m 2 --fail-early -H 'Connection: close' \"$1?[1-40]\"",
                            "http://" + host + ":" + port + "/")
                        .output())
                .contains(pods));
  }
}
