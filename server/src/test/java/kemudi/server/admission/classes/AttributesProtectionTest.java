package kemudi.server.admission.classes;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.storage.VolumeAttributesClass;
import kemudi.model.client.Query;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AttributesProtectionTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  private VolumeAttributesClass attributes(String name) {
    return cluster.server.create(
        VolumeAttributesClass.TYPE,
        "{metadata: {name: " + name + "}, driverName: csi.example.com, parameters: {iops: '5'}}");
  }

  private List<String> names() {
    return cluster.client.list(VolumeAttributesClass.TYPE, Query.ALL).items().stream()
        .map(VolumeAttributesClass::name)
        .toList();
  }

  @Test
  void aDeletedClassStaysForAsLongAsAClaimNamesIt() {
    PersistentVolumeClaim claim =
        cluster.server.create(
            PersistentVolumeClaim.TYPE,
            "{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: used}}");
    cluster.client.delete(attributes("used"));
    cluster.client.delete(attributes("unused"));
    eventually(() -> assertThat(names()).containsExactly("used"));

    cluster.client.delete(claim);
    eventually(() -> assertThat(names()).isEmpty());
  }
}
