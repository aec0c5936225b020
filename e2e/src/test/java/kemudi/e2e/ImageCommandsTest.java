package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.function.Function;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Trio;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Clusters.class)
class ImageCommandsTest {
  @Test
  void anImportedImageRunsOnAWorkerAndIsListedAndRemoved(Trio trio) {
    Host server = trio.server();
    Kubectl team = trio.kubectl().inNewNamespace();
    server.crane("pull", Cluster.BUSYBOX, "/run/saved.tar").output();
    assertThat(
            server
                .sh(
                    "gzip </run/saved.tar | \"$1\" image import - redis:8",
                    Checkout.LAUNCHER.toString())
                .output())
        .isEqualTo("docker.io/library/redis:8");

    team.run(
        "run",
        "p",
        "--image=redis:8",
        "--restart=Never",
        "--overrides={\"spec\":{\"nodeName\":\"host2\"}}",
        "--",
        "true");
    eventually(
        () -> assertThat(team.field("pod/p", "{.status}")).contains("\"phase\":\"Succeeded\""));
    assertThat(server.kemudi("image", "ls").output())
        .containsPattern("docker.io/library/redis:8 +[0-9a-f]{12} +[0-9.]+ [KM]iB +linux/");

    server.kemudi("image", "rm", "redis:8").output();
    assertThat(server.kemudi("image", "ls", "-o", "json").output())
        .contains(Cluster.BUSYBOX)
        .doesNotContain("redis");
    assertThat(
            JsonReader.readObject(server.kemudi("image", "gc", "-o", "json").output())
                .integer("freedBytes"))
        .isPositive();
    assertThat(server.kemudi("image", "import", "/etc/hosts").error()).contains("docker save");
    assertThat(trio.workers().getFirst().kemudi("image", "ls").error()).contains("not a server");
  }

  @Test
  void aLoginPushesFromOutsideToItsNamespaceUntilItIsRevoked(Trio trio) {
    String team = trio.kubectl().inNewNamespace().namespace();
    String registry = trio.server().address() + ":5000";
    String script = trio.server().kemudi("image", "login", "-n", team, "--name", "ci").output();
    trio.outside()
        .runWithInput(
            script,
            "env",
            "HOME=/run/" + team,
            "REGISTRY_AUTH_FILE=/run/" + team + "/auth.json",
            "sh")
        .output();
    Function<String, Run> push =
        repository ->
            trio.outside()
                .sh(
                    """
            export HOME=/run/$1 SSL_CERT_FILE=/run/$1/.config/containers/certs.d/$2/ca.crt REGISTRY_AUTH_FILE=/run/$1/auth.json
            crane copy "$2/busybox" "$2/$3"
            """,
                    team,
                    registry,
                    repository);

    push.apply(team + "/web:1").output();
    assertThat(
            trio.outside()
                .sh(
                    """
            export HOME=/run/$1 REGISTRY_AUTH_FILE=/run/$1/auth.json
            skopeo copy --quiet "docker://$2/$1/web:1" "oci-archive:$HOME/web.tar"
            skopeo copy --quiet "oci-archive:$HOME/web.tar" "docker://$2/$1/again:2"
            skopeo list-tags "docker://$2/$1/again"
            skopeo delete "docker://$2/$1/again:2"
            """,
                    team,
                    registry)
                .output())
        .contains("\"2\"");
    assertThat(push.apply("default/web:1").error()).contains("403 Forbidden");
    trio.server().kemudi("image", "login", "-n", team, "--name", "ci", "--revoke").output();
    eventually(() -> assertThat(push.apply(team + "/web:2").error()).contains("UNAUTHORIZED"));
  }

  @Test
  void aLaterNamespaceOfTheSameNameCannotRunWhatANodeHasCached(Trio trio) {
    Kubectl team = trio.kubectl().inNewNamespace();
    String image = "localhost:5000/" + team.namespace() + "/web:1";
    String[] run = {
      "run",
      "p",
      "--image=" + image,
      "--restart=Never",
      "--overrides={\"spec\":{\"nodeName\":\"host2\"}}",
      "--",
      "true"
    };
    trio.server()
        .crane("mutate", Cluster.BUSYBOX, "--label", "of=" + team.namespace(), "-t", image)
        .output();
    team.run(run);
    eventually(
        () -> assertThat(team.field("pod/p", "{.status}")).contains("\"phase\":\"Succeeded\""));

    team.run("delete", "namespace", team.namespace());
    team.run("create", "namespace", team.namespace());
    eventually(() -> team.run(run));
    eventually(
        () ->
            assertThat(team.field("pod/p", "{.status.containerStatuses[0].state.waiting.message}"))
                .contains("not found"));
  }

  @Test
  void podsAndNodesReachTheService(Trio trio) {
    Host worker = trio.workers().getFirst();
    Kubectl team = trio.kubectl().inNewNamespace();
    worker.write("/run/ca.crt", team.field("configmap/kube-root-ca.crt", "{.data.ca\\.crt}"));
    eventually(
        () ->
            assertThat(
                    worker
                        .run(
                            "curl",
                            "-sS",
                            "--cacert",
                            "/run/ca.crt",
                            "https://docker-registry.default.svc:5000/v2/")
                        .output())
                .contains("UNAUTHORIZED"));

    team.run(
        "run",
        "p",
        "--image=" + Cluster.BUSYBOX,
        "--restart=Never",
        "--",
        "sh",
        "-c",
        "wget -O- http://docker-registry.default.svc:5000/v2/ 2>&1 | grep 400");
    eventually(
        () -> assertThat(team.field("pod/p", "{.status}")).contains("\"phase\":\"Succeeded\""));
  }
}
