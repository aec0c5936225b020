package kemudi.e2e.builds;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// From a git URL to a running app, with nothing but stock oc and the role `edit`.
@ExtendWith(Clusters.class)
class NewAppTest {
  private static final String PROJECT = "new-app";
  private static final String REGISTRY = "docker-registry.default.svc";

  private final Cluster cluster;
  private final Workshop shop;

  NewAppTest(Cluster cluster) {
    this.cluster = cluster;
    shop = new Workshop(cluster, Workshop.in(cluster).kubectl().in(PROJECT));
  }

  @Test
  void sourceIsBuiltPushedRolledOutRoutedAndDeletedWithItsProject() {
    shop.oc("new-project", PROJECT, "--skip-config-write").output();
    shop.oc("create", "rolebinding", "dev", "--clusterrole=edit", "--user=dev").output();
    String commit = shop.commit("echo one >index.html");

    dev("new-app", Workshop.BUILDER + "~" + shop.url(), "--name=web", "--as-deployment-config");
    assertThat(dev("logs", "-f", "bc/web"))
        .containsSubsequence("Cloning", commit, "assembling", "Copying blob", "Push successful");
    assertThat(shop.outcome("web-1")).isEqualTo("Complete");
    assertThat(cluster.server().run("getent", "hosts", REGISTRY).output()).contains(REGISTRY);
    assertThat(dev("rollout", "status", "dc/web")).contains("\"web-1\" successfully rolled out");
    assertThat(shop.kubectl().field("dc/web", "{.spec.triggers[*].type}"))
        .contains("ConfigChange", "ImageChange");
    assertThat(shop.kubectl().field("rc/web-1", "{.spec.template.spec.containers[0].image}"))
        .startsWith(REGISTRY + ":5000/new-app/web@sha256:");
    assertThat(dev("get", "all"))
        .contains(
            "buildconfig.build.openshift.io/web",
            "build.build.openshift.io/web-1",
            "pod/web-1-build",
            "imagestream.image.openshift.io/s2i-httpd",
            "imagestream.image.openshift.io/web",
            "service/web");
    assertThat(dev("status")).contains("bc/web source builds");

    dev("expose", "service/web");
    String host = shop.kubectl().field("route/web", "{.spec.host}");
    eventually(() -> assertThat(atTheDoor("http://" + host)).isEqualTo("one"));
    passesThroughToTheRegistry();

    shop.commit("echo two >index.html");
    dev("start-build", "web", "--wait");
    eventually(
        Duration.ofMinutes(2), () -> assertThat(atTheDoor("http://" + host)).isEqualTo("two"));
    assertThat(shop.kubectl().field("dc/web", "{.status.latestVersion} {.status.details.message}"))
        .isEqualTo("2 image change");

    shop.oc("delete", "project", PROJECT).output();
    eventually(
        Duration.ofMinutes(2),
        () ->
            assertThat(cluster.kubectl().run("get", "namespace", PROJECT, "--ignore-not-found"))
                .isEmpty());
    eventually(
        () ->
            assertThat(cluster.server().crane("catalog", "localhost:5000").output())
                .doesNotContain(PROJECT));
  }

  private void passesThroughToTheRegistry() {
    shop.oc(
            "--namespace=default",
            "create",
            "route",
            "passthrough",
            PROJECT,
            "--service=docker-registry",
            "--hostname=registry.example")
        .output();
    try {
      eventually(
          () ->
              assertThat(atTheDoor("https://registry.example/v2/_catalog"))
                  .contains("UNAUTHORIZED"));
    } finally {
      cluster.kubectl().run("delete", "route", PROJECT);
    }
  }

  private String dev(String... words) {
    return shop.oc(Stream.concat(Stream.of("--as=dev"), Stream.of(words)).toArray(String[]::new))
        .output();
  }

  private String atTheDoor(String url) {
    return cluster
        .outside()
        .run(
            "curl",
            "--silent",
            "--insecure",
            "--max-time",
            "5",
            "--connect-to",
            "::" + cluster.server().address() + ":",
            url)
        .output();
  }
}
