package kemudi.e2e.network;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class PolicyTest {
  @Test
  void ingressAdmitsOnlyWhomItNames(Cluster cluster) {
    Shop shop = Shop.in(cluster);
    Host node = cluster.server();
    Place web = shop.pod(node, "web", "web");
    Place friend = shop.pod(node, "friend", "friend");
    Place stranger = Shop.in(cluster).pod(node, "stranger", "friend");
    String address = shop.service("web", "ports: [{port: 80, targetPort: http}]");
    shop.policy(
        "friends",
        "podSelector: {matchLabels: {app: web}}, ingress: [{from: [{podSelector: {matchLabels: {app: friend}}}], ports: [{port: http}]}]");

    eventually(() -> assertThat(stranger.get(address)).isEqualTo("timeout"));
    assertThat(List.of(friend.get(address), web.get(address), Place.of(node).get(address)))
        .containsOnly("web");
    shop.kubectl().run("label", "pod", "friend", "app-");
    eventually(() -> assertThat(friend.get(web.address() + ":8080")).isEqualTo("timeout"));
    shop.kubectl().run("delete", "networkpolicy", "friends");
    eventually(() -> assertThat(stranger.get(address)).isEqualTo("web"));
  }

  @Test
  void egressCoversTheNodeItselfAndTheUsualRuleAdmitsDns(Cluster cluster) {
    Shop shop = Shop.in(cluster);
    Host node = cluster.server();
    shop.policy("closed", "podSelector: {}, policyTypes: [Egress]");
    Place client = shop.pod(node, "client", "client");
    String name = "kubernetes.default.svc.cluster.local";

    assertThat(client.get(node.address() + ":6443")).isEqualTo("timeout");
    assertThat(client.lookUp(name).succeeded()).isFalse();
    shop.policy(
        "dns",
        """
        podSelector: {}, policyTypes: [Egress], egress: [{ports: [{port: 53, protocol: UDP}], to: [{
          namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}},
          podSelector: {matchLabels: {k8s-app: kube-dns}}}]}]""");
    eventually(() -> assertThat(client.lookUp(name).output()).contains("10.96.0.1"));
    assertThat(client.get(node.address() + ":6443")).isEqualTo("timeout");
  }

  @Test
  void aSourceThatIsNotThePodsOwnIsDropped(Cluster cluster) {
    Shop shop = Shop.in(cluster);
    Place sender = shop.pod(cluster.server(), "sender", "a");
    Place receiver = shop.pod(cluster.server(), "receiver", "b");
    String otherAddress = "10.244.0.250";
    sender.run("ip", "address", "add", otherAddress + "/32", "dev", "eth0").output();
    receiver
        .run(
            "nft",
            "table ip t { chain c { type filter hook input priority 0; icmp type echo-request counter; }; }")
        .output();

    sender.run("busybox", "ping", "-c1", "-W1", "-I", otherAddress, receiver.address());
    sender.run("busybox", "ping", "-c1", "-I", sender.address(), receiver.address()).output();
    assertThat(receiver.run("nft", "list", "ruleset").output()).contains("packets 1 ");
  }

  @Test
  void aPodHasNoWayToItsNodeOverIpv6(Cluster cluster) {
    Host node = cluster.server();
    Place pod = Shop.in(cluster).pod(node, "client", "client");
    assumeTrue(node.exists("/proc/sys/net/ipv6"), "the kernel has no IPv6");
    eventually(
        () ->
            assertThat(pod.run("ip", "-6", "address", "show", "eth0", "-tentative").output())
                .contains("fe80"));

    // Every machine on the link answers this address, so the pod should hear only itself.
    String answers = pod.run("busybox", "ping", "-6", "-c2", "-I", "eth0", "ff02::1").output();

    assertThat(answers).contains("bytes from").doesNotContain("DUP");
  }
}
