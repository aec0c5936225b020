package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// The loss of a machine, of a database and of a disk's last byte.
@ExtendWith(Clusters.class)
class BackupTest {
  private static final String DATA = "/var/lib/kemudi";
  private static final String VERSION = "{.metadata.resourceVersion}";

  @Test
  void aClusterMovesToAnotherMachineAndStore(@Testnet.Size(2) Testnet testnet) {
    Host old = testnet.host(1);
    Host fresh = testnet.host(2);
    Kubectl before = Cluster.start(testnet).kubectl().in("default");
    before.apply(Cluster.webApp("web", 1));
    before.run("create", "service", "nodeport", "held", "--tcp=80", "--node-port=30123");
    before.run("create", "secret", "generic", "precious", "--from-literal=a=b");
    before.awaitRollout("deployment/web");
    long version = Long.parseLong(before.field("secret/precious", VERSION));

    old.write("/var/lib/words", "open sesame\r\n");
    assertThat(old.kemudi("backup", "/var/lib/b", "--passphrase-file=/var/lib/words").output())
        .contains("volumes are not in it");
    String backup = old.run("base64", "/var/lib/b").output();
    fresh
        .runWithInput(
            backup, "sh", "-c", "base64 -d >/var/lib/b && head -c -1 /var/lib/b >/var/lib/cut")
        .output();
    old.kemudi("down").output();

    fresh.write("/var/lib/words", "open sesame");
    assertThat(fresh.kemudi("restore", "/var/lib/cut", "--passphrase-file=/var/lib/words").error())
        .contains("cut short");
    assertThat(fresh.exists(DATA)).isFalse();
    fresh.kemudi("restore", "/var/lib/b", "--passphrase-file=/var/lib/words").output();
    fresh.kemudi("up", "--store=etcd").output();

    Kubectl after = fresh.kubectl().in("default");
    assertThat(after.field("secret/precious", "{.data.a}")).isEqualTo("Yg==");
    assertThat(Long.parseLong(after.field("secret/precious", VERSION)))
        .isGreaterThan(version + 1_000_000);
    assertThat(after.field("nodes", "{.items[*].metadata.name}")).isEqualTo(fresh.name());
    assertThat(
            after
                .attempt("create", "service", "nodeport", "other", "--tcp=80", "--node-port=30123")
                .error())
        .contains("already allocated");
    eventually(
        () ->
            assertThat(after.field("pods", "{.items[*].spec.nodeName} {.items[*].status.phase}"))
                .isEqualTo(fresh.name() + " Running"));

    // And from etcd back to SQLite, on the same machine.
    fresh.kemudi("backup", "/var/lib/b").output();
    after.run("delete", "secret", "precious");
    assertThat(fresh.kemudi("restore", "/var/lib/b").error()).contains("already has a cluster");
    fresh.kemudi("stop").output();
    fresh.kemudi("restore", "--replace", "/var/lib/b").output();
    fresh.kemudi("up", "--store=sqlite").output();
    assertThat(after.field("secret/precious", "{.data.a}")).isEqualTo("Yg==");
    fresh.crane("validate", "--remote", Cluster.BUSYBOX).output();
  }

  @Test
  void aLostDatabaseIsRefusedAndASnapshotBringsItBack(Testnet testnet) {
    Host host = testnet.host(1);
    host.kemudi("up", "--no-node").output();
    Kubectl kubectl = host.kubectl().in("default");
    kubectl.run("create", "configmap", "precious", "--from-literal=a=b");
    host.kemudi("config", "set", "snapshot-folder", "/var/lib/saved").output();
    host.kemudi("config", "set", "snapshot-every", "1s").output();
    eventually(() -> host.sh("ls /var/lib/saved/*.tar.gz").output());
    host.kemudi("stop").output();

    host.sh("rm $1/store/objects.db", DATA).output();
    assertThat(host.kemudi("up").error()).contains("is missing", "kemudi restore --replace");
    assertThat(host.exists(DATA + "/store/objects.db")).isFalse();

    host.kemudi(
            "restore",
            "--replace",
            host.sh("ls /var/lib/saved/*.tar.gz | tail -1").output().strip())
        .output();
    host.kemudi("up").output();
    assertThat(kubectl.field("configmap/precious", "{.data.a}")).isEqualTo("b");
  }

  @Test
  void aFullDiskRefusesOnlyWhatIsNewAndRecovers(Testnet testnet) {
    Host host = testnet.host(1);
    host.sh("mkdir $1 && mount -t tmpfs -o size=100m,mode=755 tmpfs $1", DATA).output();
    host.kemudi("up", "--no-node").output();
    Kubectl kubectl = host.kubectl().in("default");
    kubectl.run("create", "namespace", "doomed");
    kubectl.run("create", "configmap", "kept", "--from-literal=a=b");
    String fill = "cat /dev/zero >>$1/filler || true";

    host.sh(fill, DATA).output();
    assertThat(kubectl.attempt("create", "configmap", "new").error())
        .contains("is full", "resume by themselves");
    host.sh(fill, DATA).output(); // whatever filled the disk also takes what the store gave up
    assertThat(kubectl.attempt("create", "configmap", "new").error()).contains("is full");
    assertThat(kubectl.field("configmap/kept", "{.data.a}")).isEqualTo("b");
    kubectl.run("delete", "namespace", "doomed");
    host.kemudi("backup", "/var/lib/b").output();

    host.killDaemon();
    host.kemudi("up").output();
    kubectl.run("delete", "configmap", "kept");

    host.run("rm", DATA + "/filler").output();
    kubectl.run("create", "configmap", "new");
  }
}
