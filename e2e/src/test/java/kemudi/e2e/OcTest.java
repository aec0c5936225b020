package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Stock oc, as a user who is no administrator of the cluster.
@ExtendWith(Clusters.class)
class OcTest {
  private static final String PROJECT = "oc-shop";
  private static final String TEMPLATE =
      """
      apiVersion: template.openshift.io/v1
      kind: Template
      metadata: {name: site}
      parameters: [{name: WORD, required: true}, {name: COPIES, value: "1"}]
      objects:
      - {apiVersion: v1, kind: Service, metadata: {name: site}, spec: {selector: {app: site}, ports: [{port: 8080}]}}
      - apiVersion: v1
        kind: DeploymentConfig
        metadata: {name: site}
        spec:
          replicas: ${{COPIES}}
          triggers:
          - {type: ConfigChange}
          - {type: ImageChange, imageChangeParams: {automatic: true, containerNames: [site], from: {kind: ImageStreamTag, name: "site:prod"}}}
          template:
            metadata: {labels: {app: site}}
            spec:
              terminationGracePeriodSeconds: 0
              containers:
              - name: site
                image: " "
                env: [{name: WORD, value: "${WORD}"}]
                command: [sh, -c, 'echo "$WORD $RELEASE" | tee /tmp/index.html; exec httpd -f -p 8080 -h /tmp']
      """;

  private Host host;

  private Run oc(String... words) {
    return host.run(
        Stream.concat(Stream.of("oc", "--kubeconfig=/var/lib/oc-test.kubeconfig"), Stream.of(words))
            .toArray(String[]::new));
  }

  private void release(String number) {
    host.crane(
            "mutate",
            Cluster.BUSYBOX,
            "--env",
            "RELEASE=" + number,
            "-t",
            "localhost:5000/" + PROJECT + "/site:latest")
        .output();
    String digest = host.crane("digest", "localhost:5000/" + PROJECT + "/site:latest").output();
    eventually(() -> assertThat(oc("get", "istag", "site:latest").output()).contains(digest));
    oc("tag", "site:latest", "site:prod").output();
  }

  private void awaitVersion(int number, String page) {
    assertThat(oc("rollout", "status", "dc/site").output())
        .contains("\"site-" + number + "\" successfully rolled out");
    String address = oc("get", "service", "site", "-o", "jsonpath={.spec.clusterIP}").output();
    eventually(() -> assertThat(host.fetch("http://" + address + ":8080")).isEqualTo(page));
  }

  @Test
  void aProjectFromLoginToDeletion(Cluster cluster) {
    host = cluster.server();
    Kubectl home = cluster.kubectl().inNewNamespace();
    String account = home.namespace() + ":default";
    home.run(
        "create",
        "clusterrolebinding",
        PROJECT,
        "--clusterrole=self-provisioner",
        "--serviceaccount=" + account);
    assertThat(
            oc(
                    "login",
                    "https://127.0.0.1:6443",
                    "--insecure-skip-tls-verify",
                    "--token=" + home.run("create", "token", "default"))
                .output())
        .contains("oc new-project");
    assertThat(oc("whoami").output()).isEqualTo("system:serviceaccount:" + account);
    oc("new-project", PROJECT).output();
    assertThat(oc("get", "projects", "-o", "name").output())
        .isEqualTo("project.project.openshift.io/" + PROJECT);

    release("1");
    host.write("/var/lib/oc-site.yaml", TEMPLATE);
    assertThat(oc("process", "-f", "/var/lib/oc-site.yaml").error())
        .contains("parameter WORD is required");
    oc("new-app", "-f", "/var/lib/oc-site.yaml", "-p", "WORD=hello").output();
    awaitVersion(1, "hello 1");
    assertThat(oc("logs", "dc/site").output()).isEqualTo("hello 1");

    release("2");
    eventually(() -> oc("get", "rc", "site-2").output());
    awaitVersion(2, "hello 2");
    oc("rollout", "undo", "dc/site").output();
    awaitVersion(3, "hello 1");
    assertThat(oc("rollout", "history", "dc/site").output())
        .containsSubsequence("image change", "image change", "manual change");

    oc("new-app", "--image=" + Cluster.BUSYBOX, "--name=other").output();
    eventually(
        () ->
            assertThat(oc("get", "deployment", "other", "-o", "wide").output())
                .contains("docker-registry.default.svc:5000/" + PROJECT + "/other@sha256:"));
    assertThat(oc("get", "all").output())
        .contains(
            "deploymentconfig.apps.openshift.io/site",
            "imagestream.image.openshift.io/site",
            "replicationcontroller/site-3");
    assertThat(oc("status").output()).contains("dc/site deploys istag/site:prod");

    oc("delete", "project", PROJECT).output();
    eventually(
        () -> assertThat(host.crane("catalog", "localhost:5000").output()).doesNotContain(PROJECT));
    home.run("delete", "clusterrolebinding", PROJECT);
  }
}
