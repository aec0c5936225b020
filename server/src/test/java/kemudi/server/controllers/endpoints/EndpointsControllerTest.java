package kemudi.server.controllers.endpoints;

import static java.util.stream.Collectors.joining;
import static kemudi.server.controllers.Samples.key;
import static kemudi.server.controllers.Samples.object;
import static kemudi.server.controllers.Samples.pod;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import kemudi.model.api.core.EndpointAddress;
import kemudi.model.api.core.EndpointSubset;
import kemudi.model.api.core.Endpoints;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.Endpoint;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.json.JsonObject;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class EndpointsControllerTest {
  @AutoClose final TestCluster cluster = new TestCluster();

  @Test
  void followsAPodFromReadyThroughTerminatingToGone() {
    cluster.client.create(
        object(
            Service.TYPE,
            "web",
            "spec: {selector: {app: web}, ports: [{port: 80, targetPort: 8080}]}"));
    eventually(() -> assertThat(slices()).containsExactly("[] []"));
    String slice =
        cluster.list(EndpointSlice.TYPE, "kubernetes.io/service-name=web").getFirst().name();

    Pod pod = cluster.client.create(pod("one", "web", "nodeName: a"));
    cluster.run("one");
    eventually(
        () -> {
          assertThat(slices()).containsExactly("[8080] [10.244.0.1 ready serving]");
          assertThat(cluster.get(Endpoints.TYPE, "web").subsets())
              .flatExtracting(EndpointSubset::addresses)
              .extracting(EndpointAddress::ip)
              .containsExactly("10.244.0.1");
        });

    cluster.client.delete(pod);
    eventually(
        () -> {
          assertThat(slices()).containsExactly("[8080] [10.244.0.1 serving terminating]");
          assertThat(cluster.get(Endpoints.TYPE, "web").subsets()).isEmpty();
        });

    cluster.finishDeleting(pod);
    eventually(() -> assertThat(slices()).containsExactly("[] []"));
    assertThat(cluster.client.find(EndpointSlice.TYPE, key(slice)))
        .as("the one slice is reused")
        .isPresent();

    cluster.client.delete(cluster.get(Service.TYPE, "web"));
    eventually(
        () -> {
          assertThat(slices()).isEmpty();
          assertThat(cluster.client.find(Endpoints.TYPE, key("web"))).isEmpty();
        });
  }

  @Test
  void looksUpANamedPortInEachPod() {
    cluster.client.create(
        object(
            Service.TYPE,
            "web",
            "spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}]}"));
    for (int port : List.of(81, 82)) {
      cluster.client.create(
          pod(
              "p" + port,
              "web",
              "containers: [{name: c, image: i, ports: [{name: http, containerPort: "
                  + port
                  + "}]}]"));
      cluster.run("p" + port);
    }
    eventually(
        () ->
            assertThat(slices())
                .containsExactly(
                    "[81] [10.244.0.1 ready serving]", "[82] [10.244.0.2 ready serving]"));

    cluster.edit(
        Pod.TYPE, "p81", pod -> pod.editMetadata(metadata -> metadata.putInLabels("app", "other")));
    eventually(() -> assertThat(slices()).containsExactly("[82] [10.244.0.2 ready serving]"));
  }

  @Test
  void aHeadlessServicePublishesUnreadyPodsByHostname() {
    cluster.client.create(
        object(
            Service.TYPE,
            "web",
            "spec: {selector: {app: web}, clusterIP: None, publishNotReadyAddresses: true}"));
    cluster.client.create(pod("one", "web", "hostname: first, subdomain: web"));
    cluster.editStatus(
        Pod.TYPE, "one", pod -> pod.editStatus(status -> status.withPodIP("10.244.0.9")));

    eventually(
        () -> {
          assertThat(slices()).containsExactly("[] [10.244.0.9 ready first]");
          Endpoints endpoints = cluster.get(Endpoints.TYPE, "web");
          assertThat(endpoints.labels()).containsKey("service.kubernetes.io/headless");
          assertThat(endpoints.subsets())
              .flatExtracting(EndpointSubset::addresses)
              .extracting(EndpointAddress::hostname)
              .containsExactly("first");
        });
  }

  @Test
  void mirrorsHandMadeEndpointsThatCameBeforeTheirService() {
    cluster.client.create(
        object(
            Endpoints.TYPE,
            "web",
            "subsets: [{addresses: [{ip: 192.0.2.7}], notReadyAddresses: [{ip: 192.0.2.8}], ports: [{port: 5432}]}]"));
    Service service =
        cluster.client.create(object(Service.TYPE, "web", "spec: {ports: [{port: 5432}]}"));
    eventually(() -> assertThat(slices()).containsExactly("[5432] [192.0.2.7 ready, 192.0.2.8]"));

    cluster.client.delete(service);
    eventually(
        () -> {
          assertThat(slices()).isEmpty();
          assertThat(cluster.client.find(Endpoints.TYPE, key("web"))).isEmpty();
        });
  }

  @Test
  void aMirrorFollowsItsEndpoints() {
    cluster.client.create(object(Service.TYPE, "web", "spec: {ports: [{port: 80}]}"));
    String subsets = "subsets: [{addresses: [{ip: %s}], ports: [{port: 80}]}]";
    cluster.client.create(object(Endpoints.TYPE, "web", subsets.formatted("192.0.2.7")));
    eventually(() -> assertThat(slices()).containsExactly("[80] [192.0.2.7 ready]"));
    Endpoints moved =
        cluster.client.update(object(Endpoints.TYPE, "web", subsets.formatted("192.0.2.8")));
    eventually(() -> assertThat(slices()).containsExactly("[80] [192.0.2.8 ready]"));
    cluster.client.delete(moved);
    eventually(() -> assertThat(slices()).isEmpty());
  }

  private List<String> slices() {
    return cluster.list(EndpointSlice.TYPE, "kubernetes.io/service-name=web").stream()
        .map(
            slice ->
                slice.ports().stream().map(port -> port.portOr(0)).toList()
                    + " "
                    + slice.endpoints().stream().map(EndpointsControllerTest::describe).toList())
        .sorted()
        .toList();
  }

  private static String describe(Endpoint endpoint) {
    JsonObject state = endpoint.conditions().json();
    return (endpoint.addresses().getFirst()
            + " "
            + state.keys().stream().filter(state::isTrue).collect(joining(" "))
            + " "
            + endpoint.hostnameOr(""))
        .strip();
  }
}
