package kemudi.e2e.builds;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class TemplateAppTest {
  /// Its objects have no groups, as in OpenShift's older examples, and the Secret comes last.
  private static final String TEMPLATE =
      """
      apiVersion: template.openshift.io/v1
      kind: Template
      metadata: {name: site}
      parameters:
      - {name: NAME, value: site}
      - {name: URL, required: true}
      - {name: PASSWORD, generate: expression, from: '[a-z]{12}'}
      objects:
      - {apiVersion: v1, kind: Service, metadata: {name: '${NAME}'}, spec: {selector: {name: '${NAME}'}, ports: [{port: 8080}]}}
      - {apiVersion: v1, kind: Route, metadata: {name: '${NAME}'}, spec: {to: {kind: Service, name: '${NAME}'}}}
      - {apiVersion: v1, kind: ImageStream, metadata: {name: '${NAME}'}}
      - apiVersion: v1
        kind: BuildConfig
        metadata: {name: '${NAME}'}
        spec:
          source: {git: {uri: '${URL}'}, sourceSecret: {name: '${NAME}'}}
          strategy: {sourceStrategy: {from: {kind: ImageStreamTag, name: 'builder:latest'}}}
          output: {to: {kind: ImageStreamTag, name: '${NAME}:latest'}}
          triggers: [{type: ImageChange}, {type: ConfigChange}]
      - apiVersion: v1
        kind: DeploymentConfig
        metadata: {name: '${NAME}'}
        spec:
          replicas: 1
          selector: {name: '${NAME}'}
          template:
            metadata: {labels: {name: '${NAME}'}}
            spec: {terminationGracePeriodSeconds: 1, containers: [{name: web, image: ' '}]}
          triggers:
          - type: ConfigChange
          - type: ImageChange
            imageChangeParams: {automatic: true, containerNames: [web], from: {kind: ImageStreamTag, name: '${NAME}:latest'}}
      - {apiVersion: v1, kind: Secret, metadata: {name: '${NAME}'}, stringData: {password: '${PASSWORD}'}}
      """;

  @Test
  void aTemplateRunsThroughToAnAnsweringUrl(Cluster cluster) {
    Workshop shop = Workshop.in(cluster);
    shop.commit("echo templated >index.html");
    shop.oc("import-image", "builder", "--from", Workshop.BUILDER, "--confirm").output();
    shop.kubectl().apply(TEMPLATE);

    shop.oc("new-app", "--template=site", "--param", "URL=" + shop.url()).output();

    String host = "Host: " + shop.kubectl().field("route/site", "{.spec.host}");
    String door = "http://" + cluster.server().address();
    eventually(
        Duration.ofMinutes(3),
        () ->
            assertThat(cluster.outside().run("curl", "--silent", "--header", host, door).output())
                .isEqualTo("templated"));
    shop.kubectl().run("delete", "route,deploymentconfig", "site", "--wait=false");
  }
}
