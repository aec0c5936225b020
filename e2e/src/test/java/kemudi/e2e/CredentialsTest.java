package kemudi.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import kemudi.model.join.Renewal;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.json.YamlReader;
import kemudi.model.pki.Pem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Certificates that last half a minute, and credentials that are revoked while they are in use.
@ExtendWith(Clusters.class)
class CredentialsTest {
  private static final String ADMIN = "/etc/kemudi/admin.kubeconfig";
  private static final String HOME = Host.HOME + "/.kube/config";
  private static final String MEMBERSHIP = "/var/lib/kemudi/pki/membership.json";
  private static final String POD =
      """
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        nodeName: host2
        terminationGracePeriodSeconds: 1
        containers: [{name: app, image: '%s', command: [sh, -c, 'echo hello; sleep 3600']}]
      """
          .formatted(Cluster.BUSYBOX);

  @Test
  void certificatesRenewWhileUpAndAfterBeingOff(Testnet testnet) {
    Cluster cluster = Cluster.start(testnet, "--store", "etcd");
    Host server = cluster.server();
    server.kemudi("config", "set", "certificate-lifetime", "30s").output();
    Host worker = cluster.join(testnet.host(2));
    Kubectl atHome = new Kubectl(cluster.kubectl().prefix(), HOME, "default");
    atHome.apply(POD);
    Runnable allWorks =
        () -> {
          assertThat(atHome.run("logs", "app")).isEqualTo("hello");
          assertThat(cluster.kubectl().exec("app", "echo", "in").output()).isEqualTo("in");
          assertThat(worker.kemudi("status").output()).contains("host2");
        };
    eventually(allWorks::run);
    String daemons = server.daemonPid() + " " + worker.daemonPid();

    awaitExpiry(server, worker);
    eventually(allWorks::run);
    assertThat(server.daemonPid() + " " + worker.daemonPid()).isEqualTo(daemons);

    worker.kemudi("stop").output();
    server.kemudi("stop").output();
    awaitExpiry(server, worker);
    server.kemudi("up", "--no-login").output();
    worker.kemudi("up").output();
    eventually(allWorks::run);
    assertThat(atHome.field("pod/app", "{.status.containerStatuses[0].restartCount}"))
        .isEqualTo("0");
    assertThat(server.read("/var/log/kemudi/audit.log")).contains(Renewal.PATH);
  }

  /// Waits until all that the machines hold now has expired.
  private static void awaitExpiry(Host server, Host worker) {
    Instant last =
        Stream.of(
                decoded(user(server.read(ADMIN)).string("client-certificate-data")),
                server.read("/var/lib/kemudi/etcd/member.pem"),
                JsonReader.readObject(worker.read(MEMBERSHIP)).object("grant").string("client"))
            .map(pem -> Pem.certificate(pem).getNotAfter().toInstant())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    assertThat(last).isBefore(Instant.now().plusSeconds(31));
    eventually(() -> assertThat(Instant.now()).isAfter(last));
  }

  @Test
  void whatIsRevokedEndsEverywhere(Testnet testnet) {
    Cluster cluster = Cluster.start(testnet);
    Host server = cluster.server();
    Host worker = cluster.join(testnet.host(2));
    Kubectl admin = cluster.kubectl();
    admin.apply(POD);
    server.write(
        "/run/ana",
        server
            .kemudi(
                "kubeconfig",
                "--user",
                "ana",
                "--group",
                "dev",
                "--role",
                "edit",
                "-n",
                "default",
                "--ttl",
                "1h")
            .output());
    Kubectl ana = new Kubectl(admin.prefix(), "/run/ana", "default");
    eventually(() -> assertThat(ana.run("logs", "app")).isEqualTo("hello"));
    assertThat(ana.run("auth", "whoami")).contains("ana", "dev");
    assertThat(ana.in("kube-system").attempt("get", "secrets").error()).contains("Forbidden");

    List<CompletableFuture<Run>> sessions =
        Stream.of("exec app -- sleep 3599", "logs -f app", "get pods --watch")
            .map(
                words ->
                    CompletableFuture.supplyAsync(
                        () -> ana.attempt(words.split(" ")), Thread::startVirtualThread))
            .toList();
    eventually(() -> assertThat(admin.exec("app", "ps").output()).contains("sleep 3599"));
    server.kemudi("keys", "rotate", "tokens").output();
    String mounted =
        admin.exec("app", "cat", "/var/run/secrets/kubernetes.io/serviceaccount/token").output();
    assertThat(get(server, "https://10.10.0.1:6443/api", "-HAuthorization: Bearer " + mounted))
        .isEqualTo("200");
    assertThat(server.kemudi("keys", "retire", "tokens").error()).contains("--force");
    assertThat(sessions).noneMatch(CompletableFuture::isDone);
    server.kemudi("credentials", "revoke", "--user", "ana").output();
    eventually(() -> assertThat(sessions).allMatch(CompletableFuture::isDone));
    assertThat(ana.attempt("get", "pods").error()).contains("logged in");

    JsonObject old = user(server.read(ADMIN));
    server.write(
        "/run/admin.pem",
        decoded(old.string("client-certificate-data")) + decoded(old.string("client-key-data")));
    String nodePort = "https://10.10.0.2:10250/healthz";
    assertThat(get(server, nodePort, "-E/run/admin.pem")).isEqualTo("200");
    server.kemudi("credentials", "revoke", "--user", "kemudi-admin").output();
    assertThat(get(server, nodePort, "-E/run/admin.pem")).isEqualTo("403");
    assertThat(get(server, "https://10.10.0.1:6443/api", "-E/run/admin.pem")).isEqualTo("401");
    assertThat(new Kubectl(admin.prefix(), HOME, "default").run("logs", "app")).isEqualTo("hello");

    JsonObject membership = JsonReader.readObject(worker.read(MEMBERSHIP));
    server.write(
        "/run/node.pem", membership.object("grant").string("client") + membership.string("key"));
    admin.run(
        "create",
        "clusterrolebinding",
        "nodes",
        "--clusterrole=cluster-admin",
        "--group=system:nodes");
    List<String> doors =
        List.of(
            "https://10.10.0.1:6443/api",
            "https://10.10.0.1:6443/v2/busybox/manifests/latest",
            "https://10.10.0.1:10250/healthz");
    assertThat(doors)
        .map(url -> get(server, url, "-E/run/node.pem"))
        .containsExactly("200", "200", "200");
    assertThat(
            JsonReader.readObject(server.kemudi("credentials", "list", "-o", "json").output())
                .array("credentials")
                .objects())
        .map(each -> each.string("kind") + " " + each.string("state"))
        .containsExactlyInAnyOrder(
            "kubeconfig revoked",
            "kubeconfig revoked",
            "kubeconfig valid",
            "token valid",
            "join valid",
            "node valid");
    server.kemudi("credentials", "revoke", "node-host2").output();
    assertThat(doors)
        .map(url -> get(server, url, "-E/run/node.pem"))
        .containsExactly("401", "401", "403");
    assertThat(server.read("/var/log/kemudi/audit.log"))
        .contains("\"verb\":\"revoke\"", "\"verb\":\"rotate\"");
  }

  @Test
  void revocationsAndKeysHoldOnEveryServerAndThroughABackup(Testnet testnet) {
    Host first = testnet.host(1);
    Host second = testnet.host(2);
    first.kemudi("up", "--store", "etcd").output();
    second.kemudi("join", first.kemudi("token", "--server").output()).output();
    second.write("/var/lib/copy", second.read(ADMIN));
    Kubectl copy = new Kubectl(second.kubectl().prefix(), "/var/lib/copy", "default");
    copy.run("get", "nodes");

    first.kemudi("keys", "rotate", "tokens").output();
    first.kemudi("keys", "retire", "tokens", "--force").output();
    String bearer = "-HAuthorization: Bearer " + second.kubectl().run("create", "token", "default");
    assertThat(get(first, "https://10.10.0.1:6443/api", bearer)).isEqualTo("200");
    first.kemudi("credentials", "revoke", "--user", "kemudi-admin").output();
    assertThat(copy.attempt("get", "nodes").error()).contains("has been revoked");
    eventually(() -> second.kubectl().run("get", "nodes"));

    second.kemudi("backup", "/var/lib/b").output();
    second.kemudi("stop").output();
    first.kemudi("stop").output();
    second.kemudi("restore", "--replace", "/var/lib/b").output();
    second.kemudi("up").output();
    assertThat(copy.attempt("get", "nodes").error()).contains("has been revoked");
    assertThat(get(second, "https://10.10.0.2:6443/api", bearer)).isEqualTo("200");
    assertThat(second.kubectl().run("create", "token", "default")).isNotEmpty();
  }

  private static String get(Host from, String url, String credential) {
    return from.run(
            "curl",
            "-sk",
            "--noproxy",
            "*",
            "-o",
            "/dev/null",
            "-w",
            "%{http_code}",
            credential,
            url)
        .output();
  }

  private static JsonObject user(String kubeconfig) {
    return YamlReader.readObject(kubeconfig).array("users").objects().getFirst().object("user");
  }

  private static String decoded(String data) {
    return new String(Base64.getDecoder().decode(data), UTF_8);
  }
}
