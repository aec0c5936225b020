package kemudi.node.pods;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import org.junit.jupiter.api.Test;

class NfsTest extends OnANode {
  private static String mounting(String source) {
    return "{volumes: [{name: v, %s}], containers: [{name: a, volumeMounts: [{name: v, mountPath: /v}]}]}"
        .formatted(source);
  }

  private Path folder() {
    return node.layout.run().resolve("nfs/web/volume.v");
  }

  private void delete() {
    node.api.delete(Pod.TYPE, pod("web").key(), DeleteOptions.EMPTY.withGracePeriodSeconds(1L));
  }

  @Test
  void mountsAnExportAndUnmountsItAtTheEnd() {
    run("web", mounting("nfs: {server: 'fd00::1', path: /srv, readOnly: true}"));
    assertThat(node.mounts.mounted).containsEntry(folder(), "[fd00::1]:/srv [ro]");
    assertThat(node.runtime.configs.get("a").getMounts(0).getHostPath())
        .isEqualTo(folder().toString());
    assertThat(node.runtime.configs.get("a").getMounts(0).getReadonly()).isTrue();
    delete();
    eventually(() -> assertThat(folder().getParent()).doesNotExist());
    assertThat(node.mounts.mounted).doesNotContainKey(folder());
  }

  @Test
  void mountsAPersistentVolumeWithItsOptionsAndNeverDeletesIntoIt() throws IOException {
    node.api.put(
        new PersistentVolume(
            Manifests.yaml(
                "{metadata: {name: pv}, spec: {claimRef: {uid: c}, mountOptions: [hard, nfsvers=4.1], nfs: {server: nas, path: /srv}}}")));
    node.api.put(
        new PersistentVolumeClaim(
            Manifests.yaml(
                """
        metadata: {name: c, namespace: shop, uid: c, annotations: {pv.kubernetes.io/bind-completed: 'yes'}}
        spec: {volumeName: pv}
        status: {phase: Bound}
        """)));
    run("web", mounting("persistentVolumeClaim: {claimName: c}"));
    assertThat(node.mounts.mounted).containsEntry(folder(), "nas:/srv [hard, nfsvers=4.1]");
    Path data = Files.writeString(folder().resolve("data"), "still shown after the unmount");
    delete();
    eventually(() -> assertThat(node.events()).anyMatch(event -> event.startsWith("FailedSync")));
    assertThat(data).exists();
  }

  @Test
  void aDeadServerHoldsUpNeitherOtherPodsNorTheDeletionOfItsOwn() {
    put("web", mounting("nfs: {server: dead, path: /srv}"));
    run("other", "containers: [{name: b}]");
    eventually(
        () ->
            assertThat(node.events())
                .contains(
                    "FailedMount: MountVolume.SetUp failed for volume \"v\" : the NFS server dead has not answered yet"));
    delete();
    eventually(() -> assertThat(node.api.all(Pod.TYPE)).hasSize(1));
    node.mounts.revival.complete(true);
  }

  @Test
  void aServerThatReadsAsAnOptionIsRefused() {
    put("web", mounting("nfs: {server: -V, path: /srv}"));
    eventually(
        () ->
            assertThat(node.events())
                .anyMatch(event -> event.endsWith("\"-V\" is neither a host name nor an address")));
  }
}
