package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeStatus;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import kemudi.server.context.ServerContext;
import org.jspecify.annotations.Nullable;

/// Calls the agent of any node, as the API server.
public final class NodeAgents implements AutoCloseable {
  /// A followed log may be silent for as long as it likes.
  private static final Duration PATIENCE = Duration.ofDays(30);

  private static final int LONGEST_REFUSAL = 4096;

  private final ServerContext context;
  private @Nullable HttpCaller http;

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

  private HttpCaller.Reply get(String nodeName, String target) {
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
    String agent = address + ":" + (port == 0 ? Ports.NODE_AGENT : port);
    try {
      return http()
          .call(HttpMethod.GET, URI.create("https://" + agent + target), Map.of(), null, PATIENCE);
    } catch (IOException e) {
      throw ApiException.unavailable(
          "node "
              + nodeName
              + " did not answer at "
              + agent
              + " ("
              + e.getMessage()
              + "); run `kemudi status` there",
          e);
    }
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
  }
}
