package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.NoSuchElementException;
import java.util.Optional;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodStatus;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/// What the tests of several pods on one [TestNode] share.
abstract class OnANode {
  @TempDir Path root;
  TestNode node;

  @BeforeEach
  void startNode() {
    node = new TestNode(root);
  }

  @AfterEach
  void stopNode() {
    node.close();
  }

  static void eventually(ThrowingRunnable assertions) {
    Awaitility.await()
        .atMost(Duration.ofSeconds(30))
        .pollInterval(Duration.ofMillis(5))
        .ignoreException(NoSuchElementException.class)
        .untilAsserted(assertions);
  }

  /// Lets time pass, a second at a time, until the assertions hold.
  void inTime(ThrowingRunnable assertions) {
    eventually(
        () -> {
          node.timers.advance(Duration.ofSeconds(1));
          assertions.run();
        });
  }

  /// Stores a pod whose uid is its name.
  void put(String name, String spec) {
    node.api.put(
        Manifests.pod(spec).editMetadata(metadata -> metadata.withName(name).withUid(name)));
  }

  void run(String name, String spec) {
    put(name, spec);
    eventually(() -> assertThat(PodFacts.isReady(pod(name))).isTrue());
  }

  Pod pod(String name) {
    return node.api.get(Pod.TYPE, new ObjectKey("shop", name));
  }

  PodStatus status(String name) {
    return pod(name).status();
  }

  /// A condition's reason and message, if the pod has it.
  Optional<String> condition(String name, String type) {
    return StatusConditions.find(pod(name), type)
        .map(each -> each.reason() + ": " + each.message());
  }
}
