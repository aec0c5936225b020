package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Objects;
import kemudi.model.api.core.Node;
import kemudi.model.control.Informer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionTest extends OnANode {
  private static final String TOLERANT = "tolerations: [{operator: Exists}]";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      NodeAffinity | nodeSelector: {rack: b} |
      ''           | nodeSelector: {rack: a} |
      NodeAffinity | affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: rack, operator: NotIn, values: [a]}]}]}}} |
      PodOSNotSupported | os: {name: windows} |
      NodePorts    | | ports: [{containerPort: 1, hostPort: 80, protocol: TCP}]
      ''           | | ports: [{containerPort: 1, hostPort: 80, protocol: UDP}]
      ''           | | ports: [{containerPort: 1, hostPort: 80, protocol: TCP, hostIP: 192.0.2.2}]
      OutOfcpu     | | resources: {requests: {cpu: 1500m}}
      OutOfexample.com/dongle | | resources: {requests: {example.com/dongle: '2'}}
      ''           | | resources: {requests: {example.com/dongle: '1'}}
      """)
  void judgesAPodThatSkippedTheScheduler(String reason, String ofPod, String ofContainer) {
    registerAndRunAPod();
    put(
        "new",
        "%s\n%s\ncontainers:\n- name: b\n  %s"
            .formatted(TOLERANT, Objects.toString(ofPod, ""), Objects.toString(ofContainer, "")));
    eventually(
        () -> assertThat(status("new").phase()).isEqualTo(reason.isEmpty() ? "Running" : "Failed"));
    assertThat(status("new").reason()).isEqualTo(reason);
  }

  @Test
  void turnsAwayAPodThatATaintWouldEvict() {
    registerAndRunAPod();
    put("new", "containers: [{name: b}]");
    eventually(() -> assertThat(status("new").reason()).isEqualTo("TaintToleration"));
  }

  private void registerAndRunAPod() {
    Informer<Node> nodes = node.context.informers().of(Node.TYPE);
    node.api.put(
        new Node(
            Manifests.yaml(
                """
        metadata: {name: node, labels: {rack: a}}
        spec: {taints: [{key: x, effect: NoExecute}]}
        status: {allocatable: {example.com/dongle: '1'}}
        """)));
    eventually(() -> assertThat(nodes.list()).hasSize(1));
    run(
        "old",
        TOLERANT
            + "\ncontainers: [{name: a, resources: {requests: {cpu: '1'}}, ports: [{containerPort: 1, hostPort: 80, protocol: TCP, hostIP: 192.0.2.1}]}]");
  }
}
