package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Testnet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// What keeps `up` from starting is said in one line, before anything is changed.
@ExtendWith(Clusters.class)
class PreflightTest {
  private static final String LAUNCHER = Checkout.LAUNCHER.toString();

  private static void assertRefused(Host host, Run up, String... words) {
    assertThat(up.error()).contains(words).hasLineCount(1);
    assertThat(
            host.sh("find /etc /run /var/lib /var/log -iname '*kemudi*'; nft list ruleset")
                .output())
        .isEmpty();
  }

  @Test
  void notRoot(Testnet net) {
    Host host = net.host(1);
    // It may read anything, because the checkout can be in a home that is closed to others.
    assertRefused(
        host,
        host.run(
            "setpriv",
            "--reuid=65534",
            "--regid=65534",
            "--clear-groups",
            "--inh-caps=+dac_read_search",
            "--ambient-caps=+dac_read_search",
            "--securebits=+no_setuid_fixup",
            LAUNCHER,
            "up"),
        "must be run as root",
        "sudo");
  }

  @Test
  void aPortInUse(Testnet net) {
    Host host = net.host(1);
    host.run("busybox", "httpd", "-p", "127.0.0.1:5000", "-h", "/run").output();
    assertRefused(
        host, host.kemudi("up"), "Port 5000", "the registry", "busybox (pid ", "registry: other");

    host.write("/run/config.yaml", "settings: {registry: other}");
    host.kemudi("up", "--config", "/run/config.yaml").output();
    assertThat(host.kemudi("config", "get", "registry").output()).isEqualTo("other");
    assertThat(host.exists(Host.HOME + "/.docker/config.json"))
        .as("a login for their registry")
        .isFalse();
  }

  @Test
  void aMissingProgram(Testnet net) {
    Host host = net.host(1);
    // The mount hides the program from this host alone.
    host.sh("for file in $(type -ap runc); do mount --bind /dev/null \"$file\"; done").output();
    assertRefused(host, host.kemudi("up"), "not installed: runc", "apt-get install runc", "--yes");
  }

  @Test
  void withYesAMissingProgramIsInstalled(Testnet net) {
    Host host = net.host(1);
    host.sh(
            "runc=$(command -v runc); cp \"$runc\" /var/lib/runc; for file in $(type -ap runc); do mount --bind /dev/null \"$file\"; done")
        .output();
    host.write(
        "/var/lib/bin/apt-get",
        "#!/bin/sh\necho \"$*\" >>/run/apt\ncp /var/lib/runc /var/lib/bin\n");
    host.sh("chmod +x /var/lib/bin/apt-get; PATH=/var/lib/bin:$PATH \"$1\" up --yes", LAUNCHER)
        .output();
    assertThat(host.read("/run/apt")).containsPattern("install -y .* runc$");
  }

  @Test
  void anUnwritableFolder(Testnet net) {
    Host host = net.host(1);
    host.sh("mkdir /run/disk; mount -t tmpfs -o ro tmpfs /run/disk").output();
    assertRefused(
        host,
        host.kemudi("up", "--data-dir", "/run/disk/data"),
        "/run/disk is read-only",
        "--data-dir");
  }

  @Test
  void anAddressOfAnotherMachine(Testnet net) {
    Host host = net.host(1);
    assertRefused(
        host,
        host.kemudi("up", "--node-ip", "10.10.0.2"),
        "10.10.0.2 is not one of this machine's",
        "10.10.0.1");
  }

  @Test
  void aStartThatFailsSaysWhy(Testnet net) {
    Host host = net.host(1);
    host.write(
        "/var/lib/kemudi/store/objects.db",
        "not a database, but long enough to be read as one".repeat(100));
    assertThat(host.kemudi("up", "--no-node").error())
        .contains("objects.db")
        .doesNotContain("\tat ");
    eventually(() -> assertThat(host.run("pgrep", "-x", "java").out()).isEmpty());
  }
}
