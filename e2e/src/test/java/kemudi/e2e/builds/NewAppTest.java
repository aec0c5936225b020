package kemudi.e2e.builds;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// From a git URL to a running app, with nothing but stock oc.
@ExtendWith(Clusters.class)
class NewAppTest {
  @Test
  void sourceIsBuiltPushedRolledOutAndDeletedWithItsProject(Cluster cluster) {
    String project = "new-app";
    Workshop shop = new Workshop(cluster, Workshop.in(cluster).kubectl().in(project));
    shop.oc("new-project", project, "--skip-config-write").output();
    String commit = shop.commit("echo one >index.html");

    shop.oc("new-app", Workshop.BUILDER + "~" + shop.url(), "--name=web", "--as-deployment-config")
        .output();
    assertThat(shop.oc("logs", "-f", "bc/web").output())
        .containsSubsequence("Cloning", commit, "assembling", "Copying blob", "Push successful");
    assertThat(shop.outcome("web-1")).isEqualTo("Complete");
    assertThat(shop.oc("rollout", "status", "dc/web").output())
        .contains("\"web-1\" successfully rolled out");
    assertThat(shop.kubectl().field("rc/web-1", "{.spec.template.spec.containers[0].image}"))
        .startsWith("docker-registry.default.svc:5000/new-app/web@sha256:");
    String address = shop.kubectl().field("service/web", "{.spec.clusterIP}");
    eventually(
        () -> assertThat(cluster.server().fetch("http://" + address + ":8080")).isEqualTo("one"));
    assertThat(shop.oc("get", "all").output())
        .contains(
            "buildconfig.build.openshift.io/web",
            "build.build.openshift.io/web-1",
            "pod/web-1-build",
            "imagestream.image.openshift.io/s2i-httpd",
            "imagestream.image.openshift.io/web",
            "service/web");
    assertThat(shop.oc("status").output()).contains("bc/web source builds");

    shop.oc("expose", "service/web", "--hostname=new-app.example").output();
    String door = "http://" + cluster.server().address();
    eventually(
        () ->
            assertThat(
                    cluster
                        .outside()
                        .run(
                            "curl", "--silent", "--fail", "--header", "Host: new-app.example", door)
                        .output())
                .isEqualTo("one"));

    shop.oc("delete", "project", project).output();
    eventually(
        () ->
            assertThat(cluster.server().crane("catalog", "localhost:5000").output())
                .doesNotContain(project));
  }
}
