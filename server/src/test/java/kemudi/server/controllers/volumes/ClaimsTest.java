package kemudi.server.controllers.volumes;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.storage.Claims;
import kemudi.model.value.Quantity;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ClaimsTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void volume(String name, String size, String more) {
    cluster.client.create(
        Samples.object(
            PersistentVolume.TYPE,
            name,
            "spec: {capacity: {storage: %s}, accessModes: [ReadWriteOnce], hostPath: {path: /srv/%s}, %s}"
                .formatted(size, name, more)));
  }

  private void claim(String name, String className, String more) {
    cluster.client.create(
        Samples.object(
            PersistentVolumeClaim.TYPE,
            name,
            "spec: {storageClassName: '%s', accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}}, %s}"
                .formatted(className, more)));
  }

  private void pod(String name, String claim) {
    cluster.client.create(
        Samples.pod(
            name,
            name,
            "volumes: [{name: data, persistentVolumeClaim: {claimName: %s}}]".formatted(claim)));
  }

  private void awaitClaim(String name, String expected) {
    eventually(
        () -> {
          PersistentVolumeClaim claim = cluster.get(PersistentVolumeClaim.TYPE, name);
          assertThat(claim.status().phase() + " " + claim.spec().volumeName()).isEqualTo(expected);
        });
  }

  private void awaitVolume(String name, String phase) {
    eventually(
        () ->
            assertThat(cluster.get(PersistentVolume.TYPE, name).status().phase()).isEqualTo(phase));
  }

  private void awaitNode(String pod, String node) {
    eventually(() -> assertThat(cluster.get(Pod.TYPE, pod).spec().nodeName()).isEqualTo(node));
  }

  private void awaitEvent(String reason, String part) {
    eventually(
        () -> assertThat(cluster.events(reason)).anyMatch(message -> message.contains(part)));
  }

  @Test
  void bindsTheSmallestThatFitsProtectsItAndReleasesIt() {
    cluster.client.create(Samples.node("a"));
    pod("app", "data");
    awaitEvent("FailedScheduling", "persistentvolumeclaim \"data\" not found");
    Map.of("small", "1Gi", "right", "3Gi", "large", "9Gi")
        .forEach(
            (name, size) -> {
              volume(name, size, "");
              awaitVolume(name, "Available");
            });
    claim("data", "", "");
    awaitClaim("data", "Bound right");
    assertThat(cluster.get(PersistentVolumeClaim.TYPE, "data").status().capacity())
        .containsEntry("storage", Quantity.parse("3Gi"));
    awaitNode("app", "a");

    cluster.client.delete(cluster.get(PersistentVolumeClaim.TYPE, "data"));
    claim("other", "", "volumeName: right");
    awaitEvent("FailedBinding", "already bound to a different claim");
    awaitClaim("data", "Bound right");
    cluster.finishDeleting(cluster.get(Pod.TYPE, "app"));
    awaitVolume("right", "Released");

    cluster.edit(
        PersistentVolume.TYPE, "right", volume -> volume.editSpec(spec -> spec.withClaimRef(null)));
    awaitClaim("other", "Bound right");
    cluster.client.delete(cluster.get(PersistentVolume.TYPE, "right"));
    cluster.edit(
        PersistentVolume.TYPE,
        "right",
        volume -> volume.editMetadata(metadata -> metadata.withFinalizers(List.of())));
    awaitClaim("other", "Lost right");
  }

  @Test
  void saysWhyAClaimWaitsAndNeverWipesAVolumeMadeByHand() {
    volume("small", "1Gi", "");
    claim("greedy", "", "volumeName: small");
    awaitEvent("VolumeMismatch", "requested PV is too small");
    claim("typo", "nope", "");
    awaitEvent("ProvisioningFailed", "\"nope\" not found");
    volume(
        "kept",
        "2Gi",
        "persistentVolumeReclaimPolicy: Delete, claimRef: {namespace: default, name: typo}");
    awaitClaim("typo", "Bound kept");
    cluster.client.delete(cluster.get(PersistentVolumeClaim.TYPE, "typo"));
    awaitVolume("kept", "Failed");
  }

  @Test
  void theFirstConsumerChoosesAmongLocalVolumes() {
    List.of("a", "b").forEach(name -> cluster.client.create(Samples.node(name)));
    cluster.client.create(
        Samples.object(
            StorageClass.TYPE,
            "disks",
            "provisioner: kubernetes.io/no-provisioner, volumeBindingMode: WaitForFirstConsumer"));
    volume(
        "on-b",
        "2Gi",
        "storageClassName: disks, nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: host, operator: In, values: [b]}]}]}}");
    claim("one", "disks", "");
    awaitEvent("WaitForFirstConsumer", "waiting for first consumer");
    pod("first", "one");
    awaitNode("first", "b");
    awaitClaim("one", "Bound on-b");
    pod("again", "one");
    awaitNode("again", "b");
    claim("two", "disks", "");
    pod("second", "two");
    awaitEvent("FailedScheduling", "2 node(s) didn't find available persistent volumes to bind");
  }

  @Test
  void anOutsideProvisionerServesAnEphemeralVolumeThatGoesWithItsPod() {
    List.of("a", "b").forEach(name -> cluster.client.create(Samples.node(name)));
    cluster.client.create(
        Samples.object(
            StorageClass.TYPE,
            "theirs",
            "provisioner: example.com/disk, volumeBindingMode: WaitForFirstConsumer, allowedTopologies: [{matchLabelExpressions: [{key: host, values: [b]}]}]"));
    cluster.client.create(
        Samples.pod(
            "app",
            "app",
            "volumes: [{name: tmp, ephemeral: {volumeClaimTemplate: {spec: {storageClassName: theirs, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}}}]"));
    eventually(
        () ->
            assertThat(cluster.get(PersistentVolumeClaim.TYPE, "app-tmp").annotations())
                .containsEntry(Claims.SELECTED_NODE, "b")
                .containsEntry(Claims.PROVISIONER, "example.com/disk"));
    assertThat(cluster.get(Pod.TYPE, "app").spec().nodeName()).isEmpty();
    volume(
        "made", "1Gi", "storageClassName: theirs, claimRef: {namespace: default, name: app-tmp}");
    awaitNode("app", "b");
    cluster.finishDeleting(cluster.get(Pod.TYPE, "app"));
    awaitVolume("made", "Released");
  }
}
