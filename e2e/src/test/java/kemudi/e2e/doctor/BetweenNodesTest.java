package kemudi.e2e.doctor;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import kemudi.e2e.harness.Cluster;
import kemudi.e2e.harness.Host;
import kemudi.e2e.harness.Testnet;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import org.junit.jupiter.api.Test;

/// Faults of the way between two nodes with a router between them, so that their pods need the
/// tunnel.
class BetweenNodesTest {
  @Test
  void aBlockedTunnelAndANarrowWayAreNamed() {
    try (Testnet testnet = new Testnet(2, true)) {
      Cluster cluster = Cluster.start(testnet);
      Host server = cluster.server();
      Host worker = cluster.join(testnet.host(2));
      assertHealthy(server);

      String tunnelEnd =
          cluster.kubectl().field("node/host2", "{.spec.podCIDR}").replaceFirst("/.*", "");
      worker
          .runWithInput(
              "table inet fault { chain c { type filter hook input priority -5; udp dport 4789 drop; }; }\n",
              "nft",
              "-f",
              "-")
          .output();
      assertThat(pings(server, tunnelEnd, 64)).isFalse();
      JsonObject blocked = root(server, "tunnel-blocked");
      assertThat(blocked.string("cause")).contains("4789", "host1 and host2", "inet fault");
      worker.sh(blocked.string("fix")).output();
      assertThat(pings(server, tunnelEnd, 64)).isTrue();
      assertHealthy(server);

      // TCP is spared so that both nodes can still be asked.
      testnet
          .outside()
          .runWithInput(
              "table ip narrow { chain c { type filter hook forward priority 0; meta l4proto != tcp ip length > 1300 drop; }; }\n",
              "nft",
              "-f",
              "-")
          .output();
      assertThat(pings(server, worker.address(), 1400)).isFalse();
      JsonObject narrow = root(server, "mtu-too-large");
      assertThat(narrow.string("cause")).contains("1300 bytes pass");
      worker.sh(narrow.string("fix")).output();
      assertHealthy(server);
    }
  }

  private static boolean pings(Host from, String address, int size) {
    return from.run("busybox", "ping", "-c1", "-W2", "-s", Integer.toString(size), address)
        .succeeded();
  }

  private static JsonObject root(Host server, String code) {
    AtomicReference<JsonObject> first = new AtomicReference<>();
    eventually(
        () -> {
          List<JsonObject> findings =
              JsonReader.readObject(doctor(server)).array("findings").objects();
          assertThat(findings).extracting(finding -> finding.string("code")).startsWith(code);
          first.set(findings.getFirst());
        });
    return first.get();
  }

  private static void assertHealthy(Host server) {
    eventually(() -> assertThat(doctor(server)).isEqualTo("{\"findings\":[],\"unchecked\":[]}"));
  }

  private static String doctor(Host server) {
    return server.kemudi("doctor", "node/host1", "-o", "json").out().strip();
  }
}
