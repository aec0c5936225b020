package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Debian's `docker-registry` on host 2 plays the registries of the world.
@ExtendWith(Clusters.class)
class OutsideRegistriesTest {
  private static void serve(Host host, int port, String tls) {
    host.write(
        "/run/registry-" + port,
        """
        version: 0.1
        storage: {filesystem: {rootdirectory: /var/lib/outside}}
        http: {addr: ":%d"%s}
        """
            .formatted(port, tls));
    host.start("docker-registry", "serve", "/run/registry-" + port);
  }

  private static void assertPull(Kubectl kubectl, String image, String outcome) {
    String pod = "p" + UUID.randomUUID().toString().substring(0, 8);
    kubectl.run(
        "run",
        pod,
        "--image=" + image,
        "--image-pull-policy=Always",
        "--restart=Never",
        "--",
        "true");
    eventually(() -> assertThat(kubectl.field("pod/" + pod, "{.status}")).contains(outcome));
  }

  @Test
  void settingsOpenTheWayToThemAndSwitchOursOff(Testnet testnet) {
    Cluster cluster = Cluster.start(testnet);
    Host server = cluster.server();
    Host world = testnet.host(2);
    Kubectl kubectl = cluster.kubectl().inNewNamespace();
    String ran = "\"phase\":\"Succeeded\"";
    String plain = world.address() + ":5001";
    String secure = world.address() + ":5002";
    Identity identity =
        CertificateAuthority.create("corp", InstantSource.system())
            .server(Subject.of("registry"), List.of(world.address()));
    world.write("/run/tls.crt", identity.certificate());
    world.write("/run/tls.key", identity.key());
    serve(world, 5001, "");
    serve(world, 5002, ", tls: {certificate: /run/tls.crt, key: /run/tls.key}");
    eventually(
        () ->
            server.crane("copy", "--insecure", Cluster.BUSYBOX, plain + "/library/web:1").output());

    assertPull(kubectl, plain + "/library/web:1", "HTTP response to HTTPS client");
    assertPull(kubectl, secure + "/library/web:1", "unknown authority");
    server.kemudi("config", "set", "pull-plain-http", plain + ",far.example").output();
    assertPull(kubectl, plain + "/library/web:1", ran);
    server.kemudi("config", "set", "pull-authorities", identity.authority()).output();
    assertPull(kubectl, secure + "/library/web:1", ran);
    server.kemudi("config", "set", "pull-mirrors", "docker.io=https://" + secure).output();
    assertPull(kubectl, "web:1", ran);

    // A registry answers a proxy's requests as its own, and nothing else knows this name.
    server.kemudi("config", "set", "pull-proxy", "http://" + plain).output();
    assertPull(kubectl, "far.example/library/web:1", ran);
    assertPull(kubectl, Cluster.BUSYBOX, ran);

    for (String tag : List.of("old", "new")) {
      server
          .crane(
              "mutate",
              Cluster.BUSYBOX,
              "--label",
              "tag=" + tag,
              "-t",
              "localhost:5000/busybox:" + tag)
          .output();
    }
    server.kemudi("config", "set", "registry-keep-last", "1").output();
    server.kemudi("image", "gc").output();
    assertThat(server.crane("ls", "localhost:5000/busybox").output().lines())
        .as("the last tag, and the one that a pod names")
        .containsOnly("new", "latest");

    server.kemudi("config", "set", "registry", "other").output();
    eventually(() -> assertThat(server.run("ss", "-ltn").output()).doesNotContain(":5000 "));
    eventually(
        () ->
            assertThat(cluster.kubectl().run("get", "services")).doesNotContain("docker-registry"));
    serve(server, 5000, "");
    eventually(
        () ->
            server
                .crane("copy", "--insecure", plain + "/library/web:1", "localhost:5000/theirs:1")
                .output());
    assertPull(kubectl, "localhost:5000/theirs:1", ran);
    server.kemudi("stop").output();
    server.kemudi("up").output();

    serve(world, 5000, "");
    eventually(() -> world.fetch("localhost:5000/v2/"));
    cluster.join(world);
  }
}
