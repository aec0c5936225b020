package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class RegistryTest {
  private static void start(Kubectl kubectl, String pod, String image, String policy) {
    kubectl.run(
        "run",
        pod,
        "--image=" + image,
        "--image-pull-policy=" + policy,
        "--restart=Never",
        "--",
        "true");
  }

  private static void awaitSuccess(Kubectl kubectl, String pod) {
    eventually(
        () ->
            assertThat(kubectl.field("pod/" + pod, "{.status}"))
                .contains("\"phase\":\"Succeeded\""));
  }

  private static void awaitWaiting(Kubectl kubectl, String pod, String why) {
    eventually(
        () ->
            assertThat(kubectl.field("pod/" + pod, "{.status.containerStatuses[0].state.waiting}"))
                .contains(why));
  }

  /// Copies busybox into a repository of the namespace, and returns the repository's name.
  private static String pushPrivate(Cluster cluster, Kubectl owner) {
    String repository = owner.namespace() + "/web";
    cluster.server().crane("copy", Cluster.BUSYBOX, "localhost:5000/" + repository + ":1").output();
    return repository;
  }

  @Test
  void everyNameOfTheRegistryMeansTheSameImage(Cluster cluster) {
    Kubectl team = cluster.kubectl().inNewNamespace();
    String path = ":5000/" + pushPrivate(cluster, team) + ":1";
    String[] hosts = {
      "localhost",
      cluster.server().name(),
      cluster.server().address(),
      "docker-registry.default.svc"
    };

    for (int i = 0; i < hosts.length; i++) {
      start(team, "p" + i, hosts[i] + path, "Always");
    }
    for (int i = 0; i < hosts.length; i++) {
      awaitSuccess(team, "p" + i);
    }
  }

  @Test
  void anotherNamespaceRunsACachedImageOnlyOnceItIsAllowedTo(Cluster cluster) {
    Kubectl team = cluster.kubectl().inNewNamespace();
    Kubectl other = cluster.kubectl().inNewNamespace();
    String image = "localhost:5000/" + pushPrivate(cluster, team) + ":1";
    String id = cluster.server().sh("crane config \"$1\" | sha256sum | cut -c1-12", image).output();
    start(team, "own", image, "IfNotPresent");
    awaitSuccess(team, "own");

    start(other, "by-name", image, "IfNotPresent");
    start(other, "by-id", id, "Never");
    awaitWaiting(other, "by-name", "belongs to namespace " + team.namespace());
    awaitWaiting(other, "by-id", "ErrImageNeverPull");

    team.run(
        "create",
        "rolebinding",
        "pulls",
        "--clusterrole=system:image-puller",
        "--group=system:serviceaccounts:" + other.namespace());
    awaitSuccess(other, "by-name");
  }

  @Test
  void aPushedImageStandsInForOneOfDockerHub(Cluster cluster) {
    Kubectl team = cluster.kubectl().inNewNamespace();
    cluster
        .server()
        .crane("copy", Cluster.BUSYBOX, "localhost:5000/docker.io/library/nginx:1.27")
        .output();

    start(team, "web", "nginx:1.27", "Always");

    awaitSuccess(team, "web");
  }

  @Test
  void loopbackListsAndPullsSharedImagesWithoutALogin(Cluster cluster) {
    String repository = pushPrivate(cluster, cluster.kubectl().inNewNamespace());
    Host server = cluster.server();

    assertThat(server.fetch("http://localhost:5000/v2/_catalog"))
        .contains("\"busybox\"")
        .doesNotContain(repository);
    assertThat(server.sh("HOME=/nowhere crane validate --remote \"$1\"", Cluster.BUSYBOX).output())
        .startsWith("PASS");
    assertThat(
            server
                .sh("HOME=/nowhere crane manifest \"$1\"", "localhost:5000/" + repository + ":1")
                .error())
        .contains("UNAUTHORIZED");
  }

  @Test
  void aHostOutsideNeedsTlsAndPushesOnlyWhereItsTokenMay(Cluster cluster) {
    Kubectl team = cluster.kubectl().inNewNamespace();
    team.run(
        "create",
        "rolebinding",
        "ci",
        "--clusterrole=system:image-pusher",
        "--serviceaccount=" + team.namespace() + ":default");
    String token = team.run("create", "token", "default");
    String registry = cluster.server().address() + ":5000";
    String own = team.namespace() + "/web";

    assertThat(cluster.outside().run("curl", "-s", "http://" + registry + "/v2/_catalog").output())
        .contains("loopback only");
    assertThat(
            cluster
                .outside()
                .run("curl", "-sk", "https://" + registry + "/v2/busybox/tags/list")
                .output())
        .contains("UNAUTHORIZED");
    assertThat(pushFromOutside(cluster, team, token, "shared").error())
        .contains("may not push to shared");
    pushFromOutside(cluster, team, token, own).output();
    assertThat(cluster.server().crane("ls", "localhost:5000/" + own).output()).isEqualTo("1");
  }

  private static Run pushFromOutside(
      Cluster cluster, Kubectl team, String token, String repository) {
    String authority =
        team.run(
            "config",
            "view",
            "--raw",
            "-o",
            "jsonpath={.clusters[0].cluster.certificate-authority-data}");
    return cluster
        .outside()
        .sh(
            """
        export DOCKER_CONFIG=$(mktemp -d -p /run)
        export SSL_CERT_FILE=$DOCKER_CONFIG/ca.crt
        trap 'rm -r "$DOCKER_CONFIG"' EXIT
        base64 -d <<<"$1" >"$SSL_CERT_FILE"
        crane auth login "$2" -u ci -p "$3"
        crane copy "$2/busybox" "$2/$4:1"
        """,
            authority,
            cluster.server().address() + ":5000",
            token,
            repository);
  }
}
