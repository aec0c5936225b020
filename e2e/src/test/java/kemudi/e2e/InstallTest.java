package kemudi.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Eventually;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import kemudi.model.host.Program;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// What `./package` writes, away from the checkout. All but the start-up cache, which is made as a
/// checkout's is and would take longer than the rest together.
@ExtendWith(Clusters.class)
class InstallTest {
  private static final String KEMUDI = "/var/lib/my deb/usr/bin/kemudi";

  /// Hides every Java on the host, and the checkout's builds.
  private static final String NO_JAVA =
      """
      for folder in /usr/lib/jvm "$1/.build"; do [ ! -d "$folder" ] || mount -t tmpfs none "$folder"; done
      mkdir /var/lib/bin
      printf '#!/bin/sh\\nexit 127\\n' >/var/lib/bin/java
      printf '#!/bin/sh\\ncat /run/system-state\\n' >/var/lib/bin/systemctl
      chmod +x /var/lib/bin/*
      """;

  private static Path dist;
  private static String deb;
  private static String tarball;

  @BeforeAll
  static void pack(@TempDir Path folder) {
    dist = folder;
    List<String> made =
        Program.of(Checkout.ROOT.resolve("package").toString(), dist.toString())
            .withTimeout(Duration.ofMinutes(10))
            .output()
            .lines()
            .toList();
    tarball = made.getFirst();
    deb = made.getLast();
  }

  /// As if systemd had started it: the stand-in for `systemctl` says whether it is shutting down.
  private static Run installed(Host host, String launcher, String words) {
    return host.sh(
        "cd /; unset JAVA_HOME; PATH=/var/lib/bin:/usr/sbin:/usr/bin:/sbin:/bin KEMUDI_AOT=off INVOCATION_ID=1 \"$1\" "
            + words,
        launcher);
  }

  private static String url(Run up) {
    return up.output().lines().toList().getLast();
  }

  @Test
  void theDebRunsTheDemoWithNoJavaIsUpgradedByTheTarballAndStopsPodsAtShutdown(
      @Testnet.Size(1) Testnet net) {
    Host host = net.host(1);
    host.sh(NO_JAVA, Checkout.ROOT.toString()).output();
    host.run("dpkg-deb", "--extract", deb, "/var/lib/my deb").output();
    String url = url(installed(host, KEMUDI, "up --demo"));
    assertThat(net.outside().fetch(url)).startsWith("Hello from kemudi");

    host.write(
        "/etc/kubernetes/manifests/polite.yaml",
        """
        apiVersion: v1
        kind: Pod
        metadata: {name: polite}
        spec:
          volumes: [{name: log, hostPath: {path: /var/log}}]
          containers:
            - name: a
              image: localhost:5000/kemudi-demo:1
              securityContext: {runAsUser: 0}
              command: [sh, -c, 'trap "sleep 1; echo ended >>/log/polite; exit" TERM; echo began >>/log/polite; sleep 1d & wait']
              volumeMounts: [{name: log, mountPath: /log}]
              lifecycle: {preStop: {exec: {command: [sh, -c, 'echo hook >>/log/polite']}}}
        """);
    Eventually.eventually(() -> assertThat(host.read("/var/log/polite")).isEqualTo("began"));

    host.sh("tar -C /var/lib -xzf \"$1\"; ln -s /var/lib/kemudi-*/bin/kemudi /var/lib/bin", tarball)
        .output();
    Run upgrade = installed(host, "/var/lib/bin/kemudi", "up");
    assertThat(upgrade.output()).contains("host1 is up");
    String snapshot = host.sh("ls /var/lib/kemudi/snapshots/before-upgrade-*").output();
    assertThat(upgrade.err()).containsSubsequence(snapshot, "Restarting on the new build");
    assertThat(net.outside().fetch(url)).startsWith("Hello from kemudi");
    assertThat(host.read("/var/log/polite")).isEqualTo("began");

    host.write("/run/system-state", "stopping");
    host.sh("kill $1; while [ -e /proc/$1 ]; do sleep 0.1; done", host.daemonPid()).output();
    assertThat(host.read("/var/log/polite").lines()).containsExactly("began", "hook", "ended");
    assertThat(host.run("pgrep", "-x", "httpd").succeeded()).isFalse();

    net.reboot(host);
    installed(host, KEMUDI, "restore --replace " + snapshot).output();
    installed(host, KEMUDI, "up").output();
    Eventually.eventually(
        () -> assertThat(net.outside().fetch(url)).startsWith("Hello from kemudi"));

    installed(host, KEMUDI, "stop").output();
    String left = host.sh("cat /var/lib/kemudi/snapshots/at-stop-* | sha256sum").output();
    Run later = installed(host, "/var/lib/bin/kemudi", "up");
    assertThat(later.output()).contains("host1 is up");
    String kept = host.sh("ls /var/lib/kemudi/snapshots/before-upgrade-* | tail -n 1").output();
    assertThat(later.err()).contains(kept);
    assertThat(host.sh("sha256sum <\"$1\"", kept).output()).isEqualTo(left);
  }

  @Test
  void theDebBringsASoundUnitCompletionAManPageAndLicences(@Testnet.Size(1) Testnet net)
      throws IOException {
    assertThat(Files.size(Path.of(deb))).isLessThan(90L << 20);
    Host host = net.host(1);
    assertThat(host.run("dpkg-deb", "--field", deb, "Depends").output())
        .contains(
            "containerd",
            "runc",
            "containernetworking-plugins",
            "catatonit",
            "nftables",
            "iproute2",
            "conntrack");
    // This host's /usr gets the package's files on top, and the machine's stays as it is.
    host.sh(
            "dpkg-deb --extract \"$1\" /run/deb; mount -t overlay -o lowerdir=/run/deb/usr:/usr overlay /usr",
            deb)
        .output();

    Run verified =
        host.run("systemd-analyze", "verify", "--man=no", "/usr/lib/systemd/system/kemudi.service");
    assertThat(verified.output() + verified.err()).doesNotContain("kemudi");
    assertThat(
            host.sh("MANWIDTH=200 man --warnings -l /usr/share/man/man1/kemudi.1.gz 2>&1").output())
        .contains("kemudi up", "--node-ip IP", "kemudi config set")
        .doesNotContain("warning:");
    assertThat(
            host.sh(
                    """
                    source /usr/share/bash-completion/completions/kemudi
                    set +e; COMP_LINE='kemudi up --de' COMP_WORDS=(kemudi up --de) COMP_CWORD=2
                    _complete_kemudi; echo "${COMPREPLY[@]}"
                    """)
                .output())
        .isEqualTo("--demo");

    String copyright = host.read("/usr/share/doc/kemudi/copyright");
    Path jar = dist.resolve("kemudi.jar");
    host.run("cp", "/usr/lib/kemudi/shipped/kemudi.jar", jar.toString()).output();
    assertThat(librariesIn(jar))
        .isNotEmpty()
        .allSatisfy(library -> assertThat(copyright).as("packaging/copyright").contains(library));
  }

  /// The first two folders of each class that is not ours.
  private static List<String> librariesIn(Path jar) throws IOException {
    try (ZipFile zip = new ZipFile(jar.toFile())) {
      return zip.stream()
          .map(ZipEntry::getName)
          .filter(name -> name.endsWith(".class") && !name.matches("(kemudi|META-INF)/.*"))
          .map(name -> name.replaceFirst("^((?:[^/]+/){1,2}).*", "$1"))
          .distinct()
          .toList();
    }
  }
}
