package kemudi.e2e.doctor;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// Faults of machines and of the whole cluster: each is injected, named, mended and gone.
@ExtendWith(Clusters.class)
class MachineDoctorTest {
  private static final String FAULT =
      "nft add table inet fault; nft add chain inet fault c '{ type filter hook input priority -5; }'; nft add rule inet fault c ";

  @Test
  void faultsOfARunningWorkerAreNamedOnBothMachines(Testnet net) {
    Cluster cluster = Cluster.start(net);
    Host server = cluster.server();
    Host worker = cluster.join(net.host(2));
    server.kubectl().run("cordon", "host2");
    assertHealthy(server);

    aRangeComesToOverlapTheLan(server, worker);
    aFirewallClosesTheWorkersPort(server, worker);
  }

  @Test
  void machinesAreCheckedWithNoClusterAnswering(Testnet net) {
    assertThat(rootCause(net.host(2), "machine-not-set-up").string("fix")).contains("kemudi up");
    Cluster cluster = Cluster.start(net);
    Host worker = cluster.join(net.host(2));

    theWorkerIsRemoved(cluster.server(), worker);
    theServerDies(cluster.server(), worker);
  }

  @Test
  void oneServerIsExaminedForSeveralCallers(@Testnet.Size(1) Testnet net) {
    Host server = Cluster.start(net).server();

    aUserSeesOneNamespace(server);
    anAddressIsNotInTheCertificate(server);
    aNamespaceIsStuck(server);
    aBundleKeepsSecrets(server);
  }

  private static void aRangeComesToOverlapTheLan(Host server, Host worker) {
    worker.sh("ip addr add 10.244.77.1/24 dev eth0").output();
    for (Host host : List.of(server, worker)) {
      assertThat(rootCause(host, "range-overlaps-route").string("cause"))
          .contains("10.244.0.0/16", "10.244.77.0/24 by eth0 on host2");
    }
    worker.sh("ip addr del 10.244.77.1/24 dev eth0").output();
  }

  private static void aFirewallClosesTheWorkersPort(Host server, Host worker) {
    worker.sh(FAULT + "tcp dport 10250 drop").output();
    assertThat(rootCause(server, "node-unreachable").string("fix")).contains("doctor` on host2");
    JsonObject found = rootCause(worker, "machine-firewall");
    assertThat(found.string("cause")).contains("10.10.0.2:10250", "inet fault");
    worker.sh(found.string("fix")).output();
    assertHealthy(worker);
    worker.sh("nft delete table inet fault").output();
  }

  private static void anAddressIsNotInTheCertificate(Host server) {
    server
        .sh(
            "echo '10.10.0.1 k8s.test' >>/etc/hosts; sed s/10.10.0.1/k8s.test/ /etc/kemudi/admin.kubeconfig >/run/far")
        .output();
    assertThat(server.sh("kubectl --kubeconfig /run/far get nodes").error())
        .contains("not k8s.test");
    String fix =
        rootCause(server, "server-name-uncertified", "--kubeconfig", "/run/far").string("fix");
    server.kemudi(fix.substring("kemudi ".length()).split(" ", -1)).output();
    server.sh("kubectl --kubeconfig /run/far get nodes").output();

    // An address of its own needs no help.
    server.sh("ip addr add 10.10.0.21/16 dev eth0").output();
    eventually(
        () ->
            server
                .sh("kubectl --kubeconfig /run/far --server https://10.10.0.21:6443 get nodes")
                .output());
    server.sh("ip addr del 10.10.0.21/16 dev eth0").output();
  }

  private static void aNamespaceIsStuck(Host server) {
    Kubectl kubectl = server.kubectl().inNewNamespace();
    kubectl.apply(
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: kept, finalizers: [example.com/keep]}");
    kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
    JsonObject found = rootCause(server, "namespace-stuck");
    assertThat(found.string("cause")).contains("example.com/keep");
    server.sh("export KUBECONFIG=/etc/kemudi/admin.kubeconfig; " + found.string("fix")).output();
    assertHealthy(server);
  }

  private static void aUserSeesOneNamespace(Host server) {
    Kubectl kubectl = server.kubectl().inNewNamespace();
    kubectl.run("create", "rolebinding", "ann", "--clusterrole=edit", "--user=ann");
    server.write("/run/ann", server.kemudi("kubeconfig", "--user", "ann").output());
    server
        .sh(
            "kubectl --kubeconfig /run/ann config set-context --current --namespace \"$1\"",
            kubectl.namespace())
        .output();
    Run calm = server.kemudi("doctor", "--kubeconfig", "/run/ann");
    assertThat(calm.exitCode()).as(calm.toString()).isEqualTo(2);
    assertThat(calm.out()).contains("as ann", "only namespace " + kubectl.namespace());

    kubectl.run("create", "service", "clusterip", "lost", "--tcp=80");
    eventually(
        () ->
            assertThat(findings(server, "--kubeconfig", "/run/ann"))
                .extracting(found -> found.string("object"))
                .contains("service/lost"));
    kubectl.run("delete", "service", "lost");
  }

  private static void aBundleKeepsSecrets(Host server) {
    server.kubectl().run("create", "secret", "generic", "db", "--from-literal=p=planted-value");
    String token = server.kemudi("token").output();
    server
        .sh("echo \"T WARN Test: planted-value and $1\" >>/var/log/kemudi/kemudi.log", token)
        .output();
    server.kemudi("doctor", "--bundle", "/run/bundle");
    assertThat(server.run("stat", "-c", "%a", "/run/bundle").output()).isEqualTo("600");
    assertThat(server.read("/run/bundle"))
        .contains(
            "Kubernetes 1.34",
            "table ip kemudi",
            "10.96.0.0/16",
            "Daemon: started",
            "Test: [hidden] and [hidden]")
        .doesNotContain("planted-value", token, "PRIVATE KEY");
  }

  private static void theServerDies(Host server, Host worker) {
    server.killDaemon();
    assertThat(rootCause(server, "daemon-crashed").string("fix")).isEqualTo("sudo kemudi up");
    assertThat(findings(server))
        .filteredOn(found -> found.string("code").equals("server-refuses"))
        .extracting(found -> found.string("follows"))
        .containsExactly("daemon-crashed");
    server.sh("ip addr del 10.10.0.1/16 dev eth0; ip addr add 10.10.0.11/16 dev eth0").output();
    assertThat(rootCause(worker, "worker-cut-off").toString())
        .contains("10.10.0.1:6443", "If its address has changed");
    server
        .sh(
            "ip addr del 10.10.0.11/16 dev eth0; ip addr add 10.10.0.1/16 dev eth0; ip route replace default via 10.10.255.254")
        .output();

    server.start("busybox", "httpd", "-f", "-p", "10250");
    JsonObject taken = rootCause(server, "machine-port-taken");
    assertThat(taken.string("cause")).contains("Port 10250", "busybox (pid");
    server.run("kill", taken.string("cause").replaceAll(".*pid (\\d+).*", "$1")).output();
    server.kemudi("up").output();
    assertHealthy(server);
  }

  private static void theWorkerIsRemoved(Host server, Host worker) {
    server.kubectl().run("delete", "node", "host2");
    assertThat(rootCause(worker, "worker-removed").string("fix")).contains("join");
  }

  private static void assertHealthy(Host host) {
    eventually(() -> assertThat(host.kemudi("doctor").output()).endsWith("No fault."));
  }

  private static JsonObject rootCause(Host host, String code, String... words) {
    AtomicReference<JsonObject> first = new AtomicReference<>();
    eventually(
        () -> {
          List<JsonObject> findings = findings(host, words);
          assertThat(findings)
              .as("%s", findings)
              .extracting(found -> found.string("code"))
              .startsWith(code);
          first.set(findings.getFirst());
        });
    return first.get();
  }

  private static List<JsonObject> findings(Host host, String... words) {
    Run run =
        host.kemudi(
            Stream.concat(Stream.of("doctor", "-o", "json"), Stream.of(words))
                .toArray(String[]::new));
    assertThat(run.exitCode()).as(run.toString()).isEqualTo(1);
    return JsonReader.readObject(run.out()).array("findings").objects();
  }
}
