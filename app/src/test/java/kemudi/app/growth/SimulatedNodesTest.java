package kemudi.app.growth;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.node.simulated.Conduct;
import kemudi.node.simulated.NodeShape;
import kemudi.node.simulated.SimulatedNodes;
import kemudi.server.auth.User;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SimulatedNodesTest {
  @TempDir static Path folder;
  private static TestCluster cluster;
  private static SimulatedNodes nodes;

  @BeforeAll
  static void start() {
    cluster = new TestCluster();
    nodes =
        new SimulatedNodes(
            name -> cluster.server.client(User.of("system:node:" + name, "system:nodes")),
            ClusterNetwork.DEFAULT,
            cluster.server.timers(),
            cluster.server.context().vertx(),
            folder);
    nodes.add("one");
    nodes.add("two", NodeShape.ROOMY.withLabels(Map.of("zone", "b")));
  }

  @AfterAll
  static void closingLeavesNoFile() {
    nodes.close();
    cluster.close();
    assertThat(folder).isEmptyDirectory();
  }

  private static void create(String name, String spec) {
    eventually(
        () ->
            cluster.server.create(
                Pod.TYPE, "{metadata: {name: %s}, spec: {%s}}".formatted(name, spec)));
  }

  private static Pod pod(String name) {
    return cluster.get(Pod.TYPE, name);
  }

  private static void awaitReady(String name, boolean ready) {
    eventually(() -> assertThat(PodFacts.isReady(pod(name))).isEqualTo(ready));
  }

  @Test
  void aPodGetsAnAddressOfItsNodeAndGoesWhenDeleted() {
    create(
        "web",
        """
        nodeSelector: {zone: b}, securityContext: {fsGroup: 7, runAsNonRoot: true},
        initContainers: [{name: first, image: a}],
        containers: [{name: web, image: a, volumeMounts: [{name: host, mountPath: /h}]}],
        volumes: [{name: host, hostPath: {path: %s, type: DirectoryOrCreate}}]
        """
            .formatted(folder.resolve("host")));
    awaitReady("web", true);

    Cidr range = Cidr.parse(cluster.get(Node.TYPE, "two").spec().podCIDR());
    assertThat(range.contains(IpAddress.parse(pod("web").status().podIP()))).isTrue();
    assertThat(folder.resolve("host")).doesNotExist();
    ObjectKey key = pod("web").key();
    cluster.client.delete(pod("web"), DeleteOptions.EMPTY);
    eventually(() -> assertThat(cluster.client.find(Pod.TYPE, key)).isEmpty());
  }

  @Test
  void aJobCompletesUnlessItIsToldToFail() {
    nodes.tell(pod -> pod.name().startsWith("bad"), Conduct.exits(3));
    for (String name : List.of("good", "bad")) {
      cluster.server.create(
          Job.TYPE,
          """
          metadata: {name: %s}
          spec: {backoffLimit: 0, template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
          """
              .formatted(name));
    }

    cluster.advanceUntil(
        Duration.ofMillis(20),
        () -> {
          assertThat(StatusConditions.isTrue(cluster.get(Job.TYPE, "good"), "Complete")).isTrue();
          assertThat(StatusConditions.isTrue(cluster.get(Job.TYPE, "bad"), "Failed")).isTrue();
        });
  }

  @Test
  void aPodCanBeMadeUnreadyAndCrash() {
    create("moody", "containers: [{name: app, image: a}]");
    awaitReady("moody", true);

    nodes.tell(pod -> pod.name().equals("moody"), Conduct.UNREADY);
    awaitReady("moody", false);
    nodes.tell(pod -> pod.name().equals("moody"), Conduct.RUNS);
    awaitReady("moody", true);
    nodes.exit(pod("moody").key(), "app", 137);

    eventually(
        () ->
            assertThat(
                    pod("moody")
                        .status()
                        .containerStatuses()
                        .getFirst()
                        .lastState()
                        .terminatedOrEmpty()
                        .exitCode())
                .isEqualTo(137));
    assertThatThrownBy(() -> nodes.exit(pod("moody").key(), "other", 1))
        .hasMessageContaining("No container other");
  }

  @Test
  void aPullCanFail() {
    nodes.failPulls("gone");
    create("stuck", "containers: [{name: app, image: gone}]");

    eventually(
        () ->
            assertThat(pod("stuck").status().containerStatuses())
                .extracting(status -> status.state().waitingOrEmpty().reason())
                .containsAnyOf("ErrImagePull", "ImagePullBackOff"));
  }

  @Test
  void aPodWaitsForItsConfigMapAndGetsItsClaim() {
    cluster.server.create(
        PersistentVolumeClaim.TYPE,
        "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}");
    create(
        "needy",
        """
        containers: [{name: app, image: a, volumeMounts: [{name: a, mountPath: /a}, {name: b, mountPath: /b}]}],
        volumes: [{name: a, configMap: {name: late}}, {name: b, persistentVolumeClaim: {claimName: data}}]
        """);
    cluster.advanceUntil(
        Duration.ofMillis(20),
        () ->
            assertThat(cluster.events("FailedMount"))
                .anyMatch(message -> message.contains("\"late\" not found")));

    cluster.server.create(ConfigMap.TYPE, "metadata: {name: late}");

    cluster.advanceUntil(
        Duration.ofMillis(20), () -> assertThat(PodFacts.isReady(pod("needy"))).isTrue());
  }
}
