package kemudi.node.network.ports;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Executors;
import kemudi.model.FreePorts;
import kemudi.model.api.core.Pod;
import kemudi.model.net.IpAddress;
import kemudi.node.network.Samples;
import kemudi.node.network.nat.Backend;
import kemudi.node.network.nat.Frontend;
import kemudi.node.network.nat.Protocol;
import kemudi.node.network.pods.PodLink;
import kemudi.node.network.ports.PortClaims.Claim;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PortClaimsTest {
  private static final InetAddress LOOPBACK = IpAddress.LOOPBACK.inet();

  @AutoClose private final PortClaims claims = new PortClaims();

  private static Claim claim(Protocol protocol, int port, int target) {
    return new Claim(
        new Frontend(IpAddress.LOOPBACK, protocol, port),
        new Backend(IpAddress.LOOPBACK, target, true));
  }

  @Test
  void aPortGoesToTheFirstAndThenToTheNext() throws IOException {
    Claim claim = claim(Protocol.TCP, FreePorts.next(), 1);
    assertThat(claims.claim("Service a/old", List.of(claim))).isEmpty();
    assertThat(claims.claim("Service a/new", List.of(claim)))
        .containsExactly(Map.entry(claim.frontend(), "Service a/old"));
    assertThat(claims.claim("Service a/old", List.of(claim))).isEmpty();
    claims.claim("Service a/old", List.of());
    assertThat(claims.claim("Service a/new", List.of(claim))).isEmpty();
  }

  @Test
  void aProgramKeepsItsPortAndIsNamed() throws IOException {
    try (ServerSocket program = new ServerSocket(0, 1, LOOPBACK)) {
      assertThat(
              claims
                  .claim("Service a/web", List.of(claim(Protocol.TCP, program.getLocalPort(), 1)))
                  .values())
          .singleElement()
          .asString()
          .endsWith("(pid " + ProcessHandle.current().pid() + ")");
    }
  }

  @Test
  void relaysAllOfBothDirectionsAfterTheClientHasFinishedSending() throws Exception {
    byte[] sent = new byte[3_000_000];
    new Random(1).nextBytes(sent);
    int port = FreePorts.next();
    try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
        var threads = Executors.newVirtualThreadPerTaskExecutor()) {
      claims.claim("pod a/echo", List.of(claim(Protocol.TCP, port, server.getLocalPort())));
      var echo =
          threads.submit(
              () -> {
                try (Socket peer = server.accept()) {
                  peer.getOutputStream().write(peer.getInputStream().readAllBytes());
                }
                return true;
              });
      try (Socket client = new Socket(LOOPBACK, port)) {
        client.getOutputStream().write(sent);
        client.shutdownOutput();
        assertThat(Arrays.equals(client.getInputStream().readAllBytes(), sent)).isTrue();
      }
      assertThat(echo.get()).isTrue();
    }
  }

  @Test
  void resetsWhenTheTargetRefuses() throws IOException {
    int port = FreePorts.next();
    claims.claim("pod a/down", List.of(claim(Protocol.TCP, port, FreePorts.next())));
    assertThatThrownBy(
            () -> {
              try (Socket client = new Socket(LOOPBACK, port)) {
                client.getInputStream().read();
              }
            })
        .isInstanceOf(SocketException.class);
  }

  @Test
  void relaysDatagramsAndTheirReplies() throws IOException {
    int port = FreePorts.next();
    try (DatagramSocket server = new DatagramSocket(0, LOOPBACK);
        DatagramSocket client = new DatagramSocket(0, LOOPBACK)) {
      claims.claim("pod a/udp", List.of(claim(Protocol.UDP, port, server.getLocalPort())));
      client.connect(LOOPBACK, port);
      client.send(new DatagramPacket(new byte[] {7}, 1));
      DatagramPacket packet = new DatagramPacket(new byte[8], 8);
      server.receive(packet);
      server.send(
          new DatagramPacket(new byte[] {packet.getData()[0], 9}, 2, packet.getSocketAddress()));
      DatagramPacket reply = new DatagramPacket(new byte[8], 8);
      client.receive(reply);
      assertThat(Arrays.copyOf(reply.getData(), reply.getLength())).containsExactly(7, 9);
    }
  }

  @Test
  void hostPortsAreThoseOfContainersAndSidecars() {
    Pod pod =
        Pod.TYPE.view(
            Samples.yaml(
                """
        spec:
          initContainers:
          - {ports: [{containerPort: 1, hostPort: 1001}]}
          - {restartPolicy: Always, ports: [{containerPort: 2, hostPort: 1002, protocol: UDP}]}
          containers:
          - {ports: [{containerPort: 3}, {containerPort: 4, hostPort: 1004, hostIP: 127.0.0.1}]}
        """));
    assertThat(
            HostPorts.of(new PodLink(pod, IpAddress.parse("10.244.0.2"))).stream()
                .map(one -> one.frontend() + " " + one.backends()))
        .containsExactly("127.0.0.1:1004/TCP [10.244.0.2:4]", "port 1002/UDP [10.244.0.2:2]");
  }
}
