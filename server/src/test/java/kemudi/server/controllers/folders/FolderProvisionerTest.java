package kemudi.server.controllers.folders;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.storage.StorageClass;
import kemudi.model.client.Query;
import kemudi.model.settings.Settings;
import kemudi.model.storage.Claims;
import kemudi.model.storage.FolderOrder;
import kemudi.model.storage.FolderOrder.Stage;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FolderProvisionerTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private void set(String name, String value) {
    cluster.client.createIfAbsent(ConfigMap.TYPE.named(Settings.KEY));
    eventually(
        () ->
            cluster.client.update(
                cluster.client.get(ConfigMap.TYPE, Settings.KEY).putInData(name, value)));
  }

  /// Plays the node's part.
  private void answer(Stage asked, Stage stage, String error) {
    cluster.edit(
        Node.TYPE,
        "a",
        node -> {
          assertThat(FolderOrder.on(node)).extracting(FolderOrder::stage).containsExactly(asked);
          FolderOrder order = FolderOrder.on(node).getFirst();
          assertThat(order.path()).startsWith("/mnt/big/pvc-").endsWith("_default_data");
          return new FolderOrder(order.volume(), stage, order.path(), error).writtenOn(node);
        });
  }

  @Test
  void aVolumeExistsOnlyWhileItsFolderDoes() {
    set("storage-folder", "/mnt/big/");
    cluster.client.create(Samples.node("a"));
    cluster.client.create(
        Samples.object(
            PersistentVolumeClaim.TYPE,
            "data",
            "spec: {storageClassName: local-path, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"));
    cluster.client.create(
        Samples.pod(
            "app", "app", "volumes: [{name: d, persistentVolumeClaim: {claimName: data}}]"));
    answer(Stage.MAKE, Stage.MAKE, "disk full");
    eventually(
        () ->
            assertThat(cluster.events("ProvisioningFailed"))
                .contains("node a cannot make the folder: disk full"));
    answer(Stage.MAKE, Stage.MADE, "");
    eventually(() -> assertThat(cluster.get(Pod.TYPE, "app").spec().nodeName()).isEqualTo("a"));

    PersistentVolumeClaim claim = cluster.get(PersistentVolumeClaim.TYPE, "data");
    cluster.client.delete(cluster.get(PersistentVolume.TYPE, claim.spec().volumeName()));
    cluster.client.delete(claim);
    cluster.finishDeleting(cluster.get(Pod.TYPE, "app"));
    eventually(
        () ->
            assertThat(FolderOrder.on(cluster.get(Node.TYPE, "a")))
                .extracting(FolderOrder::stage)
                .containsExactly(Stage.DELETE));
    answer(Stage.DELETE, Stage.DELETED, "");
    eventually(() -> assertThat(FolderOrder.on(cluster.get(Node.TYPE, "a"))).isEmpty());
    assertThat(cluster.client.list(PersistentVolume.TYPE, Query.ALL).items()).isEmpty();
  }

  @Test
  void theUsersOwnVolumeComesBeforeTheBuiltInDefault() {
    eventually(() -> cluster.get(StorageClass.TYPE, "standard"));
    cluster.client.create(
        Samples.object(
            PersistentVolume.TYPE,
            "mine",
            "spec: {accessModes: [ReadWriteOnce], capacity: {storage: 5Gi}, hostPath: {path: /srv}}"));
    String claim = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: %s}}}";
    cluster.client.create(
        Samples.object(PersistentVolumeClaim.TYPE, "large", claim.formatted("9Gi")));
    cluster.client.create(
        Samples.object(PersistentVolumeClaim.TYPE, "small", claim.formatted("1Gi")));

    assertThat(cluster.get(PersistentVolumeClaim.TYPE, "large").spec().storageClassName())
        .isEqualTo("standard");
    eventually(
        () ->
            assertThat(cluster.get(PersistentVolumeClaim.TYPE, "small").spec().volumeName())
                .isEqualTo("mine"));
  }

  @Test
  void theClassesGoWhenSomeoneElseProvidesStorage() {
    eventually(
        () -> assertThat(Claims.isDefault(cluster.get(StorageClass.TYPE, "standard"))).isTrue());
    set("storage", "other");
    eventually(
        () -> assertThat(cluster.client.list(StorageClass.TYPE, Query.ALL).items()).isEmpty());
  }
}
