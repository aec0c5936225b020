package kemudi.server.controllers.garbage;

import static kemudi.server.controllers.Samples.deployment;
import static kemudi.server.controllers.Samples.object;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Namespace;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.core.ServiceAccount;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.api.meta.Condition;
import kemudi.model.client.Query;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NamespaceDeleterTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void deletesPodsFirstAndSaysWhatItWaitsFor() {
    Namespace shop = cluster.client.create(Namespace.TYPE.named(ObjectKey.cluster("shop")));
    eventually(
        () ->
            assertThat(cluster.client.find(ServiceAccount.TYPE, new ObjectKey("shop", "default")))
                .isPresent());
    Pod pod = create(pod("slow", "other", "nodeName: a"));
    create(deployment("web", 2));
    create(object(Service.TYPE, "web", "spec: {selector: {app: web}, ports: [{port: 80}]}"));
    ConfigMap held =
        create(object(ConfigMap.TYPE, "held", "metadata: {finalizers: [example.com/hold]}"));

    cluster.client.delete(shop);
    eventually(
        () ->
            assertThat(message("NamespaceContentRemaining"))
                .isEqualTo("Some resources are remaining: pods. has 1 resource instances"));
    assertThat(cluster.client.get(ConfigMap.TYPE, held.key()).isDeleting()).isFalse();

    cluster.finishDeleting(pod);
    eventually(
        () ->
            assertThat(message("NamespaceContentRemaining"))
                .isEqualTo("Some resources are remaining: configmaps. has 1 resource instances"));
    assertThat(message("NamespaceFinalizersRemaining"))
        .isEqualTo(
            "Some content in the namespace has finalizers remaining: example.com/hold in 1 resource instances");

    cluster.client.update(
        cluster
            .client
            .get(ConfigMap.TYPE, held.key())
            .editMetadata(metadata -> metadata.withFinalizers(List.of())));
    eventually(() -> assertThat(cluster.client.find(Namespace.TYPE, shop.key())).isEmpty());
    for (ResourceType<?> type :
        List.of(
            Deployment.TYPE,
            ReplicaSet.TYPE,
            Service.TYPE,
            Endpoints.TYPE,
            EndpointSlice.TYPE,
            Event.TYPE,
            ServiceAccount.TYPE)) {
      assertThat(cluster.client.list(type, Query.in("shop")).items()).as(type.kind()).isEmpty();
    }
  }

  private <T extends Resource<T>> T create(T object) {
    return cluster.client.create(object.editMetadata(metadata -> metadata.withNamespace("shop")));
  }

  private String message(String type) {
    return StatusConditions.find(cluster.get(Namespace.TYPE, "shop"), type)
        .map(Condition::message)
        .orElse("");
  }
}
