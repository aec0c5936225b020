package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// `up`, a crash, `stop`, `down` and `reset`.
@ExtendWith(Clusters.class)
class LifeOfAMachineTest {
  /// Whatever kemudi might leave behind on a host.
  private static String traces(Host host) {
    return host.sh(
            """
        ps -eo comm= | grep -vxE 'ps|bash|grep|sort' | sort
        ip -o link | cut -d: -f2; ip -4 -o address | cut -d' ' -f2-7; ip -4 route show table all; ip rule
        nft list ruleset; cat /etc/hosts /proc/sys/net/ipv4/ip_forward; ss -Hltun
        findmnt -rno TARGET
        find /sys/fs/cgroup -type d | sort
        """)
        .output();
  }

  private static String containers(Kubectl kubectl) {
    return kubectl.field(
        "pods",
        "{range .items[*]}{.metadata.uid} {.status.podIP} {.status.containerStatuses[*]['containerID','restartCount']}{'\\n'}{end}");
  }

  private static String upWithDemo(Host host) {
    String url = host.kemudi("up", "--yes", "--demo").output().lines().toList().getLast();
    assertThat(url).matches("http://10\\.10\\.0\\.1:3\\d{4}");
    assertThat(host.testnet().outside().fetch(url)).contains("Hello from kemudi");
    host.kubectl().awaitRollout("deployment/kemudi-demo");
    return url;
  }

  @Test
  void podsOutliveTheDaemonAndAreAdopted(Testnet net) {
    Host host = net.host(1);
    String url = upWithDemo(host);
    String before = containers(host.kubectl());
    String servers = host.run("pgrep", "-x", "httpd").output();

    String pid = host.daemonPid();
    assertThat(upWithDemo(host)).as("a second up").isEqualTo(url);
    assertThat(host.daemonPid()).isEqualTo(pid);

    host.killDaemon();
    assertThat(net.outside().fetch(url)).contains("Hello");
    assertThat(host.kemudi("status").error()).contains("not running");
    // From inside a pod, a resolver that tries again after silence, as every pod's does.
    host.start(
        "sh",
        "-c",
        """
        nsenter -t "$(pgrep -ox httpd)" -n -m /bin/sh -c \
          'echo asking; RES_OPTIONS="timeout:8 attempts:5" wget -qO- http://kemudi-demo.default.svc.cluster.local.' >/run/lookup 2>&1
        """);
    eventually(() -> assertThat(host.read("/run/lookup")).isEqualTo("asking"));
    host.kemudi("up").output();
    eventually(() -> assertThat(host.read("/run/lookup")).contains("Hello"));

    host.kemudi("stop").output();
    assertThat(host.kubectl().attempt("get", "pods").error()).contains("refused");
    assertThat(net.outside().fetch(url)).contains("Hello");
    host.kemudi("up").output();
    assertThat(
            host.run(
                    "busybox",
                    "nslookup",
                    "-type=a",
                    "kemudi-demo.default.svc.cluster.local",
                    "10.96.0.10")
                .output())
        .contains(host.kubectl().field("service/kemudi-demo", "{.spec.clusterIP}"));
    assertThat(containers(host.kubectl())).isEqualTo(before);
    assertThat(host.run("pgrep", "-x", "httpd").output()).isEqualTo(servers);
  }

  @Test
  void downKeepsDataAndResetLeavesNothing(Testnet net) {
    Host host = net.host(1);
    String clean = traces(host);
    // The mask of a hardened machine must not reach the pods, which do not run as root.
    host.sh("umask 077; \"$1\" up", Checkout.LAUNCHER.toString()).output();
    String url = upWithDemo(host);

    host.kemudi("down").output();
    eventually(Duration.ofSeconds(5), () -> assertThat(traces(host)).isEqualTo(clean));
    host.kemudi("up").output();
    eventually(() -> assertThat(net.outside().fetch(url)).contains("Hello"));

    assertThat(host.kemudi("reset").error()).contains("Nothing was changed");
    host.killDaemon();
    host.kemudi("reset", "--yes").output();
    eventually(Duration.ofSeconds(5), () -> assertThat(traces(host)).isEqualTo(clean));
    assertThat(host.sh("find /etc /run /var/lib /var/log -iname '*kemudi*'").output()).isEmpty();
    assertThat(host.sh("cat ~/.kube/config ~/.docker/config.json").output())
        .doesNotContain("kemudi", "localhost");
    host.kemudi("reset", "--yes").output();
  }

  @Test
  void theFirstStartsChoicesAreRemembered(Testnet net) {
    Host host = net.host(1);
    host.run("ip", "address", "add", "10.244.5.1/24", "dev", "eth0").output();
    host.write("/var/lib/my disk/photo", "mine");
    host.write(
        "/run/config.yaml",
        "serviceRange: 10.77.0.0/20\nlabels: {disk: ssd}\ntaints: [\"db=only:NoSchedule\"]\n");
    host.kemudi(
            "up",
            "--no-login",
            "--node-name",
            "big.box",
            "--data-dir",
            "/var/lib/my disk",
            "--config",
            "/run/config.yaml",
            "--public-address",
            "k8s.test")
        .output();
    host.kemudi("stop").output();
    host.kemudi("up", "--no-login").output();

    assertThat(
            host.kubectl()
                .field(
                    "node/big.box",
                    "{.spec.podCIDR} {.metadata.labels.disk} {.spec.taints[*].key} {.status.addresses[0].address}"))
        .isEqualTo("10.245.0.0/24 ssd db 10.10.0.1");
    assertThat(host.kubectl().field("service/kubernetes", "{.spec.clusterIP}"))
        .isEqualTo("10.77.0.1");
    assertThat(host.kemudi("kubeconfig").output()).contains("https://k8s.test:6443");
    assertThat(host.kubectl().run("--tls-server-name", "k8s.test", "get", "--raw", "/readyz"))
        .isEqualTo("ok");
    assertThat(host.exists(Host.HOME + "/.kube/config")).isFalse();
    assertThat(host.kemudi("up", "--node-name", "other").error())
        .contains("has been big.box since its first start");

    host.kemudi("reset", "--yes").output();
    assertThat(host.run("ls", "-A", "/var/lib/my disk").output()).isEqualTo("photo");
  }

  @Test
  void twoAtOnceStartOneDaemonAndLogTheSudoUserIn(Testnet net) {
    Host host = net.host(1);
    host.sh(
            "echo ana:x:4321:4322::/var/lib/ana:/bin/sh >>/etc/passwd; install -d -o 4321 -g 4322 /var/lib/ana")
        .output();
    host.sh(
            "export SUDO_USER=ana; \"$1\" up --no-node & \"$1\" up --no-node; wait $!",
            Checkout.LAUNCHER.toString())
        .output();
    assertThat(host.run("pgrep", "-x", "java").output()).isEqualTo(host.daemonPid());
    assertThat(
            host.run("stat", "-c", "%u:%g %a", "/var/lib/ana/.kube", "/var/lib/ana/.kube/config")
                .output()
                .lines())
        .containsExactly("4321:4322 700", "4321:4322 600");
    assertThat(host.run("nft", "list", "ruleset").output()).isEmpty();
  }

  @Test
  void inTheForegroundItRunsUntilStoppedEvenThroughALink(Testnet net) {
    Host host = net.host(1);
    host.run("ln", "-s", Checkout.LAUNCHER.toString(), "/var/lib/k").output();
    host.start(
        "sh",
        "-c",
        "cd /; env -u HOME /var/lib/k up --foreground --no-node >/run/out 2>&1; echo ended >>/run/out");
    eventually(
        () ->
            assertThat(host.read("/run/out"))
                .contains("INFO Daemon: started", "host1 is up")
                .doesNotContain("ended"));
    host.kemudi("stop").output();
    eventually(() -> assertThat(host.read("/run/out")).endsWith("ended"));
  }
}
