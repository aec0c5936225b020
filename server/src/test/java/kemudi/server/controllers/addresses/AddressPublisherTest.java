package kemudi.server.controllers.addresses;

import static org.assertj.core.api.Assertions.assertThat;

import kemudi.model.api.core.Service;
import kemudi.model.api.networking.IPAddress;
import kemudi.model.api.networking.ParentReference;
import kemudi.model.object.ObjectKey;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class AddressPublisherTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @Test
  void anAddressIsShownForAsLongAsAServiceHoldsIt() {
    Service service =
        cluster.server.create(Service.TYPE, "{metadata: {name: web}, spec: {ports: [{port: 80}]}}");
    ObjectKey key = ObjectKey.cluster(service.spec().clusterIP());
    cluster.advanceUntil(
        AddressPublisher.DELAY,
        () ->
            assertThat(cluster.client.get(IPAddress.TYPE, key).spec().parentRef())
                .isEqualTo(
                    ParentReference.EMPTY
                        .withResource("services")
                        .withNamespace("default")
                        .withName("web")));

    cluster.client.delete(service);
    cluster.advanceUntil(
        AddressPublisher.DELAY,
        () -> assertThat(cluster.client.find(IPAddress.TYPE, key)).isEmpty());
  }
}
