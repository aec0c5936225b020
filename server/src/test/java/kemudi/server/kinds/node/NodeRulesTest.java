package kemudi.server.kinds.node;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.core.Node;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeRulesTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final Variants<Node> NODES =
      Variants.of(
          SERVER,
          Node.TYPE,
          """
      metadata: {labels: {node-role.kubernetes.io/worker: ""}}
      spec: {podCIDR: 10.244.1.0/24, unschedulable: true}
      status: {capacity: {cpu: 2}, conditions: [{type: Ready, status: "True"}], addresses: [{type: InternalIP, address: 192.0.2.2}]}
      """);

  @Test
  void isCreatedWithItsStatus() {
    Node node = NODES.create("{}");
    assertHas(node, "{spec: {podCIDRs: [10.244.1.0/24]}, status: {allocatable: {cpu: '2'}}}");
    assertThat(NODES.row(node))
        .isEqualTo(
            "Ready,SchedulingDisabled worker 192.0.2.2 <none> <unknown> <unknown> <unknown>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      '' | spec: {providerID: first} | -
      '' | spec: {podCIDR: 10.244.2.0/24} | spec.podCIDRs
      '' | spec: {taints: [{key: a}]} | metadata.taints[0].effect
      status | status: {capacity: {pods: 1.5}} | status.capacity.pods
      """)
  void guardsUpdates(String subresource, String change, String expected) {
    Node node = NODES.create("{}");
    assertThat(blamed(() -> NODES.patch(node, subresource, change))).isEqualTo(expected);
  }
}
