package kemudi.server.controllers.ingress;

import static java.util.stream.Collectors.joining;
import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import kemudi.model.api.core.Secret;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.client.Client;
import kemudi.model.client.PatchType;
import kemudi.model.ingress.Claim;
import kemudi.model.ingress.FallbackCertificates;
import kemudi.model.json.YamlReader;
import kemudi.model.object.ObjectKey;
import kemudi.server.TestServer;
import kemudi.server.auth.User;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FrontDoorControllersTest {
  @AutoClose private final TestCluster cluster = new TestCluster();

  @BeforeEach
  void awaitTheClass() {
    eventually(
        () ->
            assertThat(cluster.client.find(IngressClass.TYPE, ObjectKey.cluster("kemudi")))
                .isPresent());
  }

  private static String ingress(String name, String annotations, String host) {
    return """
        {apiVersion: networking.k8s.io/v1, kind: Ingress, metadata: {name: %1$s, annotations: {%2$s}}, spec: {tls: [{secretName: %1$s}],
          rules: [{host: '%3$s', http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: web, port: {number: 80}}}}]}}]}}
        """
        .formatted(name, annotations, host);
  }

  private Route route(String namespace, String host) {
    return cluster.server.create(
        Route.TYPE,
        "{metadata: {name: web, namespace: %s}, spec: {host: %s, to: {name: web}}}"
            .formatted(namespace, host));
  }

  private String admission(Route route) {
    return cluster.client.find(Route.TYPE, route.key()).orElseThrow().status().ingress().stream()
        .flatMap(
            entry ->
                entry.conditions().stream()
                    .map(each -> entry.host() + " " + each.status() + " " + each.reason()))
        .collect(joining())
        .strip();
  }

  private void patch(Route route, String yaml) {
    cluster.client.patch(Route.TYPE, route.key(), PatchType.MERGE, YamlReader.readObject(yaml));
  }

  @Test
  void anOlderRouteCannotBeEditedIntoAnothersHostButInheritsIt() {
    Route thief = route("default", "own.test");
    Route holder = route("kube-public", "shop.test");
    patch(thief, "spec: {host: shop.test}");
    patch(thief, "metadata: {annotations: {" + Claim.ANNOTATION + ": null}}");
    assertThat(cluster.get(Route.TYPE, "web").annotations()).containsKey(Claim.ANNOTATION);
    eventually(() -> assertThat(admission(thief)).isEqualTo("shop.test False HostAlreadyClaimed"));
    eventually(() -> assertThat(admission(holder)).isEqualTo("shop.test True"));
    cluster.client.delete(holder);
    eventually(() -> assertThat(admission(thief)).isEqualTo("shop.test True"));
  }

  @Test
  void theWriterIsWarnedAndAnUnknownClassIsNamed() {
    TestServer.Answer answer =
        cluster.server.call(
            "POST",
            "/apis/networking.k8s.io/v1/namespaces/default/ingresses",
            YamlReader.readObject(
                    ingress(
                        "web",
                        "nginx.ingress.kubernetes.io/auth-url: x, nginx.ingress.kubernetes.io/affinity: cookie",
                        "a.test"))
                .toString());
    assertThat(answer.warnings())
        .hasSize(2)
        .anyMatch(text -> text.contains("not served") && text.contains("auth-url"));
    cluster.server.create(
        Ingress.TYPE, ingress("typo", "kubernetes.io/ingress.class: nope", "b.test"));
    eventually(
        () ->
            assertThat(cluster.events("NoSuchClass"))
                .singleElement()
                .asString()
                .contains("\"nope\"", "one of: kemudi"));
  }

  @Test
  void aNodeReadsOnlyTheSecretsOfServedIngresses() {
    cluster.server.create(Ingress.TYPE, ingress("served", "", "a.test"));
    cluster.server.create(
        Ingress.TYPE, ingress("theirs", "kubernetes.io/ingress.class: nginx", "b.test"));
    cluster.server.create(
        Ingress.TYPE, ingress("closed", "nginx.ingress.kubernetes.io/auth-url: x", "c.test"));
    Client node = cluster.server.client(User.node("n"));
    assertThat(node.find(Secret.TYPE, new ObjectKey("default", "served"))).isEmpty();
    for (String name : List.of("theirs", "closed", "other")) {
      assertThatThrownBy(() -> node.find(Secret.TYPE, new ObjectKey("default", name)))
          .hasMessageContaining("forbidden");
    }
  }

  @Test
  void theClustersCaVouchesForSitesButNeverForItsOwnNames() {
    List<String> hosts =
        List.of(
            "kubernetes.default.svc",
            "*.default",
            "db.a.svc.cluster.local",
            "x.apps.localhost",
            "*.w.test",
            "shop.test");
    hosts.forEach(
        host -> cluster.server.create(Ingress.TYPE, ingress("i" + hosts.indexOf(host), "", host)));
    eventually(
        () ->
            assertThat(
                    FallbackCertificates.in(
                            cluster
                                .client
                                .find(Secret.TYPE, FallbackCertificates.SECRET)
                                .orElse(Secret.EMPTY))
                        .byHost())
                .containsOnlyKeys("*", "*.w.test", "shop.test"));
  }
}
