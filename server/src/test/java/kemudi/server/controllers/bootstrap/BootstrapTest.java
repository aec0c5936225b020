package kemudi.server.controllers.bootstrap;

import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.Query;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BootstrapTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void aStartedServerHasItsObjects() {
    assertThat(cluster.client.list(Namespace.TYPE, Query.ALL).items())
        .extracting(Namespace::name)
        .containsExactly("default", "kube-node-lease", "kube-public", "kube-system");
    assertThat(cluster.client.list(Service.TYPE, Query.ALL).items())
        .extracting(service -> service.key() + " " + service.spec().clusterIP())
        .containsExactly("default/kubernetes 10.96.0.1", "kube-system/kube-dns 10.96.0.10");
    EndpointSlice slice = cluster.get(EndpointSlice.TYPE, "kubernetes");
    assertThat(slice.endpoints().getFirst().addresses()).containsExactly("192.0.2.1");
    assertThat(slice.ports().getFirst().port()).isEqualTo(cluster.server.url().getPort());
    assertThat(cluster.client.find(ServiceAccount.TYPE, key("default"))).isPresent();
  }

  @Test
  void putsBackWhatIsDeletedOrBroken() {
    List<Resource<?>> fixtures =
        List.of(
            cluster.get(Service.TYPE, "kubernetes"), cluster.get(EndpointSlice.TYPE, "kubernetes"),
            cluster.get(Namespace.TYPE, "kube-node-lease"),
                cluster.get(ServiceAccount.TYPE, "default"));
    for (Resource<?> fixture : fixtures) {
      cluster.client.delete(fixture);
      eventually(
          () -> {
            Resource<?> restored = cluster.client.get(fixture.resourceType(), fixture.key());
            assertThat(restored.uid()).isNotEqualTo(fixture.uid());
          });
    }
    cluster.edit(Endpoints.TYPE, "kubernetes", endpoints -> endpoints.withSubsets(List.of()));
    cluster.edit(
        ConfigMap.TYPE, "kube-root-ca.crt", map -> map.withData(Map.of("ca.crt", "wrong")));
    eventually(
        () -> {
          assertThat(cluster.get(Endpoints.TYPE, "kubernetes").subsets()).hasSize(1);
          assertThat(cluster.get(ConfigMap.TYPE, "kube-root-ca.crt").data())
              .containsEntry("ca.crt", cluster.server.context().authority().pem());
        });
  }

  @Test
  void furnishesANewNamespace() {
    cluster.client.create(Namespace.TYPE.named(ObjectKey.cluster("shop")));
    eventually(
        () -> {
          assertThat(cluster.client.find(ServiceAccount.TYPE, new ObjectKey("shop", "default")))
              .isPresent();
          assertThat(cluster.client.find(ConfigMap.TYPE, new ObjectKey("shop", "kube-root-ca.crt")))
              .isPresent();
        });
  }
}
