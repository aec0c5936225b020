package kemudi.server;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.ConfigMap;
import kemudi.model.api.core.Node;
import kemudi.model.control.Informers;
import kemudi.model.http.Peer;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.perimeter.Perimeter;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Exposure;
import kemudi.model.settings.Settings;
import kemudi.server.auth.User;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PerimeterTest {
  private static final String PUBLIC = "198.51.100.1";

  @AutoClose private final TestServer server = TestServer.api();
  private final Informers informers = server.context().informers();
  private final Perimeter perimeter =
      new Perimeter(Exposure::ofApi, informers, ClusterNetwork.DEFAULT.pods());
  private final Node node =
      server.create(
          Node.TYPE,
          "{metadata: {name: a}, status: {addresses: [{type: InternalIP, address: 192.0.2.9}]}}");

  @Test
  void aCallerMustPassBothSettings() {
    assertThat(passes("203.0.113.200", PUBLIC, null)).isTrue();
    set("203.0.113.0/25, 2001:db8::/32", "192.0.2.1");
    assertThat(passes("203.0.113.7", "192.0.2.1", null)).isTrue();
    assertThat(passes("203.0.113.7", PUBLIC, null)).isFalse();
    assertThat(passes("203.0.113.200", "192.0.2.1", null)).isFalse();
    assertThat(passes("2001:db8::7", "2001:db8::1", null)).as("no way round by IPv6").isFalse();
  }

  @Test
  void nothingShutsOutTheCluster() {
    set("none", "none");
    assertThat(List.of("127.0.0.1", "::1", PUBLIC, "10.244.3.4", "192.0.2.9"))
        .allMatch(source -> passes(source, PUBLIC, null));
    assertThat(passes("203.0.113.7", PUBLIC, Subject.of("kube-apiserver", User.MASTERS))).isTrue();
    assertThat(passes("203.0.113.7", PUBLIC, Subject.of("kube-apiserver"))).isFalse();
    assertThat(passes("203.0.113.7", PUBLIC, Subject.of("kemudi-admin", User.MASTERS))).isFalse();
  }

  @Test
  void aNodeBehindNatOpensItsAddressUntilItIsRemoved() {
    set("none", "any");
    Subject certified = Subject.of("system:node:a", "system:nodes");
    assertThat(passes("203.0.113.7", PUBLIC, null)).isFalse();
    assertThat(passes("203.0.113.7", PUBLIC, certified)).isTrue();
    assertThat(passes("203.0.113.7", PUBLIC, null)).isTrue();

    server.client().delete(node);
    informers.of(Node.TYPE).awaitDeleting(node);
    assertThat(passes("203.0.113.7", PUBLIC, null)).isFalse();
    assertThat(passes("203.0.113.7", PUBLIC, certified)).isFalse();
  }

  private void set(String sources, String addresses) {
    ConfigMap settings =
        ConfigMap.TYPE
            .named(Settings.KEY)
            .putInData("api-sources", sources)
            .putInData("api-addresses", addresses);
    Settings.informer(informers).awaitSeen(server.client().create(settings));
    informers.of(Node.TYPE).awaitSeen(node);
  }

  private boolean passes(String source, String called, Subject certified) {
    return perimeter.test(
        new Peer(IpAddress.parse(source), IpAddress.parse(called), Optional.ofNullable(certified)));
  }
}
