package kemudi.e2e.api;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Its two nodes have no room, so pods stay unbound, and are known by the node that they ask for.
@ExtendWith(Clusters.class)
class DaemonSetApiTest {
  private Kubectl kubectl;
  private Stage stage;
  private List<String> nodes;

  @BeforeEach
  void createASetAndItsNodes(Kubectl own) {
    kubectl = own;
    stage = new Stage(own);
    nodes = List.of(own.namespace() + "-1", own.namespace() + "-2");
    nodes.forEach(node -> stage.create("v1 Node", node, ""));
    stage.create(
        "apps/v1 DaemonSet",
        "a",
        """
        spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {
          nodeSelector: {serves: %s}, tolerations: [{operator: Exists}], containers: [{name: c, image: v1}]}}}"""
            .formatted(own.namespace()));
  }

  @AfterEach
  void removeTheNodes() {
    kubectl.run("delete", "nodes", nodes.getFirst(), nodes.getLast());
  }

  @Test
  void followsTheLabelsOfNodes() {
    stage.awaitObserved("ds/a");
    assertThat(stage.pods()).isEmpty();
    kubectl.run("label", "node", nodes.getLast(), "serves=" + kubectl.namespace());
    stage.await("pods", "{.items[*].spec.affinity..values[0]}", nodes.getLast());
    stage.create(
        "v1 Binding", stage.awaitPods(1).getFirst(), "target: {name: " + nodes.getLast() + "}");
    kubectl.run("label", "node", nodes.getLast(), "serves-");
    stage.awaitPods(0);
  }

  @Test
  void anUndoSparesThePodsThatTheRolloutNeverReached() {
    kubectl.run(
        "label", "nodes", nodes.getFirst(), nodes.getLast(), "serves=" + kubectl.namespace());
    List<String> before = stage.awaitPods(2);
    stage.readyAll();
    stage.await("ds/a", "{.status.numberAvailable}", "2");
    kubectl.run("set", "image", "ds/a", "c=v2");
    stage.awaitImages("v1", "v2");
    kubectl.run("rollout", "undo", "ds/a");
    stage.awaitImages("v1", "v1");
    assertThat(stage.awaitPods(2)).filteredOn(before::contains).hasSize(1);
  }
}
