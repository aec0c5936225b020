package kemudi.app.backup;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.TreeMap;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import org.junit.jupiter.api.Test;

class SuccessionTest {
  private static Map<String, JsonObject> after(String successor, Map<String, String> objects) {
    Map<String, JsonObject> planned = new TreeMap<>();
    Succession.plan(Samples.snapshot(objects), successor)
        .objects()
        .forEach((key, bytes) -> planned.put(key, JsonReader.readObject(bytes)));
    return planned;
  }

  private static String pod(String node, String phase, String metadata) {
    return "{metadata: {name: p, %s}, spec: {nodeName: %s}, status: {phase: %s, podIP: 10.244.0.2}}"
        .formatted(metadata, node, phase);
  }

  @Test
  void theOldServersGoAndWorkersStay() {
    assertThat(
            after(
                "new",
                Map.of(
                    "nodes/old", "{metadata: {name: old}}",
                    "nodes/peer", "{metadata: {name: peer, finalizers: [kemudi.io/server]}}",
                    "nodes/worker", "{metadata: {name: worker}}",
                    "configmaps/kube-system/kemudi-images-1", "{}",
                    "leases.coordination.k8s.io/kube-system/kemudi-server-old", "{}")))
        .containsOnlyKeys("nodes/worker");
  }

  @Test
  void aServerOfTheSameNameKeepsItsNodeAndPods() {
    Map<String, JsonObject> planned =
        after(
            "old",
            Map.of(
                "nodes/old",
                "{metadata: {name: old, finalizers: [kemudi.io/server]}}",
                "pods/a/p",
                pod("old", "Running", "")));
    assertThat(planned.get("nodes/old").object("metadata").array("finalizers")).isEmpty();
    assertThat(planned.get("pods/a/p")).isEqualTo(YamlReader.readObject(pod("old", "Running", "")));
  }

  @Test
  void onlyPodsThatCanRunElsewhereAreScheduledAnew() {
    Map<String, JsonObject> planned =
        after(
            "new",
            Map.of(
                "nodes/old", "{metadata: {name: old}}",
                "pods/a/bare", pod("old", "Running", ""),
                "pods/a/done", pod("old", "Succeeded", ""),
                "pods/a/daemon", pod("old", "Running", "ownerReferences: [{kind: DaemonSet}]"),
                "pods/a/elsewhere", pod("worker", "Running", "")));
    assertThat(planned.remove("pods/a/bare"))
        .isEqualTo(
            YamlReader.readObject("{metadata: {name: p}, spec: {}, status: {phase: Pending}}"));
    assertThat(planned.values()).hasSize(3).allMatch(pod -> pod.object("spec").has("nodeName"));
  }
}
