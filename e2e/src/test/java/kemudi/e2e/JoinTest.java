package kemudi.e2e;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import kemudi.e2e.harness.Checkout;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Kubectl;
import kemudi.e2e.harness.Run;
import kemudi.e2e.harness.Trio;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/// `token`, `join` and `config` on the shared cluster of three, with its spare host as the
/// newcomer.
@ExtendWith(Clusters.class)
class JoinTest {
  private static final String READY = "{.status.conditions[?(@.type=='Ready')].status}";

  @Test
  void workersAreReadyAtTheirAddresses(Trio trio) {
    for (Host worker : trio.workers()) {
      assertThat(
              trio.kubectl()
                  .field("node/" + worker.name(), READY + " {.status.addresses[0].address}"))
          .isEqualTo("True " + worker.address());
    }
    Host worker = trio.workers().getFirst();
    assertThat(worker.kemudi("status").output())
        .contains("(worker)", "https://10.10.0.1:6443", "host3");
    assertThat(worker.kemudi("token").error()).contains("is a worker", "10.10.0.1");
  }

  @Test
  void aJoinThatFailsSaysWhyAndChangesNothing(Trio trio) {
    Host spare = trio.cluster().testnet().host(4);
    String snapshot =
        "ls -A /etc /run /var/lib /var/log; ip -br link; ip route; nft list ruleset; cat /etc/hosts; pgrep -x 'java|containerd' || true";
    String before = spare.sh(snapshot).output();
    String brief = trio.server().kemudi("token", "--ttl", "1s").output();
    String token = trio.cluster().token();
    String uid = trio.kubectl().field("node/host2", "{.metadata.uid}");

    assertThat(spare.kemudi("join", token.substring(0, 60)).error()).contains("token is damaged");
    assertThat(spare.kemudi("join", token, "--node-name", "host2").error())
        .contains("host2 is taken", "--node-name");
    assertThat(
            spare
                .runWithInput(
                    "runtimeSocket: /run/none.sock",
                    "sh",
                    "-c",
                    "cat >/run/c.yaml; \"$@\"; e=$?; rm /run/c.yaml; exit $e",
                    "sh",
                    Checkout.LAUNCHER.toString(),
                    "join",
                    token,
                    "--config",
                    "/run/c.yaml")
                .error())
        .contains("no runtime socket at /run/none.sock");
    trio.server()
        .sh(
            "nft 'table inet wall { chain in { type filter hook input priority 0; ip saddr 10.10.0.4 tcp dport 6443 drop; }; }'")
        .output();
    try {
      assertThat(spare.kemudi("join", token).error())
          .contains("cannot be reached at 10.10.0.1:6443", "firewall");
    } finally {
      trio.server().run("nft", "delete table inet wall").output();
    }
    assertThat(spare.kemudi("join", brief).error()).contains("token expired", "`kemudi token`");

    assertThat(spare.sh(snapshot).output()).isEqualTo(before);
    assertThat(trio.kubectl().field("node/host2", "{.metadata.uid}")).isEqualTo(uid);
    assertThat(trio.kubectl().run("get", "nodes", "-o", "name")).hasLineCount(3);
  }

  @Test
  void aNodeJoinsDespiteProxyVariablesIsRemovedAndJoinsAgain(Trio trio) {
    Host spare = trio.cluster().testnet().host(4);
    Kubectl kubectl = trio.kubectl();
    String token = trio.cluster().token();
    String node = "node/box.example.com";
    spare.run("hostname", "Box.Example.COM").output();
    try {
      spare
          .run(
              "env",
              "HTTPS_PROXY=http://127.0.0.1:9",
              "https_proxy=http://127.0.0.1:9",
              Checkout.LAUNCHER.toString(),
              "join",
              token)
          .output();
      assertThat(kubectl.field(node, READY)).isEqualTo("True");

      kubectl.run("delete", node);
      assertThat(spare.kemudi("status").error()).contains("has been removed");
      assertThat(kubectl.attempt("get", node).error()).contains("not found");

      spare.kemudi("join", token).output();
      assertThat(kubectl.field(node, READY)).isEqualTo("True");
      spare.kemudi("down").output();
      assertThat(spare.run("nft", "list", "ruleset").output()).isEmpty();
      assertThat(spare.kemudi("up").output()).contains("as a worker");
    } finally {
      spare.kemudi("reset", "--yes").output();
      spare.run("hostname", spare.name()).output();
      kubectl.run("delete", node, "--ignore-not-found");
    }
    assertThat(spare.exists("/var/lib/kemudi")).isFalse();
  }

  @Test
  void theNodePortRangeChangesLiveAndSparesOtherPrograms(Trio trio) {
    Kubectl kubectl = trio.kubectl().inNewNamespace();
    Host server = trio.server();
    Host worker = trio.workers().getLast();
    String range = "service-node-port-range";
    worker.start("sh", "-c", "echo $$ >/run/httpd.pid; exec busybox httpd -f -p 8881");
    try {
      assertThat(expose(kubectl, "dashboard", 8880).error())
          .contains("not in the valid range", "kemudi config set " + range);
      assertThat(server.kemudi("config", "set", range, "9-1").error())
          .contains("Cannot set " + range);
      server.kemudi("config", "set", range, "8880-8882").output();
      assertThat(worker.kemudi("config", "get", range).output()).isEqualTo("8880-8882");
      expose(kubectl, "dashboard", 8880).output();

      eventually(
          () ->
              assertThat(kubectl.field("node/host3", "{.metadata.annotations}")).contains("8881="));
      assertThat(expose(kubectl, "clash", 8881).error()).contains("busybox (pid ", "node host3");
      expose(kubectl, "any", 0).output();
      assertThat(kubectl.field("service/any", "{.spec.ports[0].nodePort}")).isEqualTo("8882");
      assertThat(expose(kubectl, "more", 0).error()).contains("range is full");

      assertThat(server.kemudi("config", "set", range, "8882-8882").output())
          .containsPattern("/dashboard +8880")
          .doesNotContain("/any");
      assertThat(kubectl.field("service/dashboard", "{.spec.ports[0].nodePort}")).isEqualTo("8880");
      assertThat(server.kemudi("config", "list", "-o", "json").output())
          .contains("\"value\":\"8882-8882\"");
    } finally {
      server.kemudi("config", "set", range, "30000-32767").output();
      worker.sh("kill $(cat /run/httpd.pid)").output();
      kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
    }
  }

  private static Run expose(Kubectl kubectl, String name, int nodePort) {
    return kubectl.attempt(
        "create", "service", "nodeport", name, "--tcp=80", "--node-port=" + nodePort);
  }
}
