package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpMethod;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.NetClientOptions;
import io.vertx.core.net.NetSocket;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.Futures;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.http.Upgrades;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;
import kemudi.server.rules.Subresource;
import org.jspecify.annotations.Nullable;

/// Calls the agent of any node, as the API server.
public final class NodeAgents implements AutoCloseable {
  /// A followed log may be silent for as long as it likes.
  private static final Duration PATIENCE = Duration.ofDays(30);

  private static final int LONGEST_REFUSAL = 4096;

  private final ServerContext context;
  private @Nullable HttpCaller http;
  private @Nullable NetClient sockets;

  public NodeAgents(ServerContext context) {
    this.context = context;
  }

  /// Gets a path from a node's agent and copies the reply to the client as it comes.
  void relay(String nodeName, String target, Exchange exchange) throws IOException {
    Thread reader = Thread.currentThread();
    exchange.onDisconnect(reader::interrupt);
    HttpCaller.Reply reply = get(nodeName, target);
    try (InputStream in = reply.body()) {
      if (reply.status() != 200) {
        String why = new String(in.readNBytes(LONGEST_REFUSAL), UTF_8).strip();
        throw reply.status() == 400
            ? ApiException.badRequest(why)
            : reply.status() == 404
                ? ApiException.of(404, "NotFound", why)
                : ApiException.internal(
                    "node " + nodeName + " answered " + reply.status() + ": " + why);
      }
      OutputStream out = exchange.stream(200, "text/plain");
      byte[] buffer = new byte[32 << 10];
      for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
        out.write(buffer, 0, count);
        out.flush();
      }
    }
  }

  public List<Subresource<Pod>> podSubresources() {
    return Stream.concat(
            Stream.of(PodLogs.subresource(this)), new PodSessions(this).subresources().stream())
        .toList();
  }

  /// Joins a client that asks for an upgrade to a path on a node's agent.
  void join(String nodeName, String target, Exchange exchange) throws IOException {
    URI agent = agentOf(nodeName);
    Upgrades.Upgraded far;
    try {
      NetSocket socket =
          Futures.await(
              sockets().connect(agent.getPort(), agent.getHost()), Duration.ofSeconds(30));
      far =
          Upgrades.demand(
              socket,
              exchange.method(),
              target,
              Upgrades.handshakeOf(exchange).add("Host", agent.getAuthority()));
    } catch (Upgrades.Refused e) {
      throw ApiException.of(e.status(), "", "unable to upgrade connection: " + e.getMessage());
    } catch (IOException e) {
      throw silent(nodeName, agent, e);
    }
    Upgrades.join(exchange, far);
  }

  private HttpCaller.Reply get(String nodeName, String target) {
    URI agent = agentOf(nodeName);
    try {
      return http().call(HttpMethod.GET, URI.create(agent + target), Map.of(), null, PATIENCE);
    } catch (IOException e) {
      throw silent(nodeName, agent, e);
    }
  }

  private static ApiException silent(String nodeName, URI agent, IOException cause) {
    return ApiException.unavailable(
        "node %s did not answer at %s (%s); run `kemudi status` there"
            .formatted(nodeName, agent.getAuthority(), cause.getMessage()),
        cause);
  }

  private URI agentOf(String nodeName) {
    NodeStatus status = context.client().get(Node.TYPE, ObjectKey.cluster(nodeName)).status();
    IpAddress address =
        status.addresses().stream()
            .filter(each -> each.type().equals("InternalIP"))
            .flatMap(each -> IpAddress.tryParse(each.address()).stream())
            .findFirst()
            .orElseThrow(
                () ->
                    ApiException.unavailable(
                        "node " + nodeName + " has not reported its address", null));
    int port = status.daemonEndpoints().kubeletEndpoint().Port();
    return URI.create("https://" + address + ":" + (port == 0 ? Ports.NODE_AGENT : port));
  }

  private synchronized NetClient sockets() {
    if (sockets == null) {
      Identity identity =
          context.authority().client(Subject.of("kube-apiserver-kubelet-client", User.MASTERS));
      sockets =
          context
              .vertx()
              .createNetClient(
                  new NetClientOptions(HttpCaller.trusting(identity.authority()))
                      .setUseAlpn(false)
                      .setSsl(true)
                      .setTcpKeepAlive(true)
                      .setHostnameVerificationAlgorithm("HTTPS")
                      .setKeyCertOptions(Tls.keys(identity)));
    }
    return sockets;
  }

  /// Made on first use, so that a start does not wait for another key.
  private synchronized HttpCaller http() {
    if (http == null) {
      http =
          HttpCaller.secure(
              context.vertx(),
              context
                  .authority()
                  .client(Subject.of("kube-apiserver-kubelet-client", User.MASTERS)));
    }
    return http;
  }

  @Override
  public synchronized void close() {
    if (http != null) {
      http.close();
    }
    if (sockets != null) {
      Futures.awaitQuietly(sockets.close());
    }
  }
}
