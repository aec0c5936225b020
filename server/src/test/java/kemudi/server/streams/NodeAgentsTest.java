package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import kemudi.model.api.core.Node;
import kemudi.model.http.HttpListener;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.CertificateAuthority;
import kemudi.model.pki.Serials;
import kemudi.model.pki.Subject;
import kemudi.server.TestServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class NodeAgentsTest {
  @AutoClose private final Lifecycle parts = new Lifecycle();
  private final TestServer server = parts.own(TestServer.api());
  private final CertificateAuthority authority = server.context().authority();
  private final NodeAgents agents = parts.own(new NodeAgents(server.context(), () -> 0));

  @Test
  void theCertificateShownToNodesIsRenewedAndTheirsAreStillChecked() throws IOException {
    addNode("real", "127.0.0.1");
    addNode("impostor", "another.test");
    authority.certifyFor(Duration.ofMinutes(30));
    String first = shown("real");
    assertThat(shown("real")).isEqualTo(first);

    server.timers().advance(Duration.ofMinutes(21));
    assertThat(shown("real")).isNotEqualTo(first);
    assertThatThrownBy(() -> shown("impostor")).hasMessageContaining("did not answer");
    URI impostor = agents.agentOf(server.client().get(Node.TYPE, ObjectKey.cluster("impostor")));
    assertThatThrownBy(() -> agents.dialer().connect(impostor)).isInstanceOf(IOException.class);
  }

  private String shown(String node) throws IOException {
    try (InputStream body = agents.open(node, "/")) {
      return new String(body.readAllBytes(), UTF_8);
    }
  }

  private void addNode(String name, String host) {
    HttpListener listener =
        parts.start(
            new HttpListener(
                name,
                server.context().vertx(),
                HttpListener.secure(
                    IpAddress.LOOPBACK, 0, authority.server(Subject.of(name), List.of(host))),
                exchange ->
                    exchange.send(
                        200,
                        "text/plain",
                        Serials.idOf(exchange.clientCertificate().orElseThrow()).getBytes(UTF_8))));
    server.create(
        Node.TYPE,
        "{metadata: {name: %s}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}"
            .formatted(name, listener.port()));
  }
}
