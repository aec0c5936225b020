package kemudi.app.doctor.notices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Event;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Secret;
import kemudi.model.api.core.Service;
import kemudi.model.api.networking.Ingress;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.client.Verb;
import kemudi.model.object.ObjectKey;
import kemudi.model.probe.ImageProbe;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NoticesTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void aServiceAndAnIngressThatLeadNowhereAreToldSo() {
    cluster.server.create(
        Pod.TYPE,
        "{metadata: {name: web, namespace: default, labels: {app: web}}, spec: {containers: [{name: c, image: i}]}}");
    cluster.server.create(
        Service.TYPE,
        "{metadata: {name: web, namespace: default}, spec: {selector: {app: wbe}, ports: [{port: 80}]}}");
    cluster.server.create(
        Ingress.TYPE,
        "{metadata: {name: web, namespace: default}, spec: {defaultBackend: {service: {name: shop, port: {number: 80}}}}}");

    try (TrafficNotices notices = new TrafficNotices(cluster.server.context())) {
      notices.start();
      cluster.advanceUntil(
          Duration.ofSeconds(3),
          () -> {
            assertThat(cluster.events("SelectorMatchesNothing"))
                .singleElement()
                .asString()
                .contains("app=web", "Fix: kubectl");
            assertThat(cluster.events("IngressBackendMissing"))
                .singleElement()
                .asString()
                .contains("shop");
          });
    }

    assertThat(cluster.list(Event.TYPE, ""))
        .filteredOn(event -> event.source().component().equals("kemudi-doctor"))
        .hasSize(2);
  }

  @Test
  void anExaminationSeesOnlyWhatAViewerDoes() {
    Client viewer = new ViewersClient(cluster.client, "default");

    assertThat(viewer.list(Service.TYPE, Query.in("default")).items()).isNotEmpty();
    for (Call call :
        List.of(
            Call.of(Verb.LIST, Secret.TYPE, Query.in("default")),
            Call.of(Verb.LIST, Node.TYPE, Query.ALL),
            Call.of(Verb.LIST, Pod.TYPE, Query.ALL),
            Call.of(Verb.LIST, Pod.TYPE, Query.in("kube-system")),
            new ImageProbe("app", true).aboutPod(new ObjectKey("default", "web")))) {
      assertThatThrownBy(() -> viewer.send(call)).hasMessageContaining("may not see");
    }
  }
}
