package kemudi.server.controllers.stateful;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.UnaryOperator;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.apps.StatefulSetSpec;
import kemudi.model.api.apps.StatefulSetStatus;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodSpec;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class StatefulSetControllerTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void create(String more) {
    cluster.client.create(
        Samples.object(
            StatefulSet.TYPE,
            "s",
            """
        spec: {replicas: 2, serviceName: peers, selector: {matchLabels: {app: s}}, %s,
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}], %s}"""
                .formatted(Samples.template("s"), more)));
  }

  private void await(String... expected) {
    eventually(
        () ->
            assertThat(cluster.list(Pod.TYPE, ""))
                .extracting(pod -> pod.name() + " " + pod.spec().containers().getFirst().image())
                .containsExactly(expected));
  }

  private void awaitClaims(String... expected) {
    eventually(
        () ->
            assertThat(cluster.list(PersistentVolumeClaim.TYPE, "app=s"))
                .extracting(PersistentVolumeClaim::name)
                .containsExactly(expected));
  }

  private void edit(UnaryOperator<StatefulSetSpec> change) {
    cluster.edit(StatefulSet.TYPE, "s", set -> set.editSpec(change));
  }

  @Test
  void startsUpwardsAndRollsDownwardsToItsPartition() {
    create("updateStrategy: {rollingUpdate: {partition: 1}}");
    await("s-0 app:1");
    assertThat(cluster.get(Pod.TYPE, "s-0").spec())
        .extracting(PodSpec::hostname, PodSpec::subdomain)
        .containsExactly("s-0", "peers");
    cluster.runAll("");
    await("s-0 app:1", "s-1 app:1");
    cluster.runAll("");
    edit(
        spec ->
            spec.editTemplate(
                template ->
                    template.editSpec(
                        pod -> pod.editEachOfContainers(each -> each.withImage("app:2")))));
    await("s-0 app:1", "s-1 app:2");
    cluster.client.delete(cluster.get(Pod.TYPE, "s-0"));
    await("s-0 app:1", "s-1 app:2");
    cluster.runAll("");
    edit(
        spec ->
            spec.editUpdateStrategy(
                strategy -> strategy.editRollingUpdate(rolling -> rolling.withPartition(0))));
    await("s-0 app:2", "s-1 app:2");
    cluster.runAll("");
    eventually(
        () -> {
          StatefulSetStatus status = cluster.get(StatefulSet.TYPE, "s").status();
          assertThat(status.currentRevision()).isEqualTo(status.updateRevision());
          assertThat(status.currentReplicas()).isEqualTo(2);
        });
    edit(spec -> spec.withReplicas(0));
    await();
    awaitClaims("data-s-0", "data-s-1");
  }

  /// Many charts name the strategy and leave out its settings.
  @Test
  void aPodThatGoesAtOnceComesBackUpdatedWithNoPartitionSet() {
    create("podManagementPolicy: Parallel, updateStrategy: {type: RollingUpdate}");
    await("s-0 app:1", "s-1 app:1");
    eventually(
        () ->
            assertThat(cluster.get(StatefulSet.TYPE, "s").status().currentReplicas()).isEqualTo(2));
    edit(
        spec ->
            spec.editTemplate(
                template ->
                    template.editSpec(
                        pod -> pod.editEachOfContainers(each -> each.withImage("app:2")))));
    await("s-0 app:1", "s-1 app:2");
    eventually(
        () ->
            assertThat(cluster.list(Event.TYPE, ""))
                .filteredOn(event -> event.reason().equals("SuccessfulDelete"))
                .map(Event::count)
                .containsExactly(1));
  }

  @Test
  void deletesClaimsOnlyAsItsPolicySays() {
    create(
        "podManagementPolicy: Parallel, ordinals: {start: 5}, persistentVolumeClaimRetentionPolicy: {whenScaled: Delete, whenDeleted: Delete}");
    await("s-5 app:1", "s-6 app:1");
    String kept = cluster.get(PersistentVolumeClaim.TYPE, "data-s-5").uid();
    cluster.client.delete(cluster.get(Pod.TYPE, "s-5"));
    edit(spec -> spec.withReplicas(1));
    await("s-5 app:1");
    awaitClaims("data-s-5");
    assertThat(cluster.get(PersistentVolumeClaim.TYPE, "data-s-5").uid()).isEqualTo(kept);
    cluster.client.delete(cluster.get(StatefulSet.TYPE, "s"));
    awaitClaims();
  }
}
