package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.RequestOptions;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntSupplier;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.http.Exchange;
import kemudi.model.http.HttpCaller;
import kemudi.model.http.Tls;
import kemudi.model.http.Upgrades;
import kemudi.model.net.IpAddress;
import kemudi.model.net.NodeAddresses;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.server.context.ServerContext;
import org.jspecify.annotations.Nullable;

/// Calls the agent of any node, as the API server.
public final class NodeAgents implements AutoCloseable {
  /// A followed log may be silent for as long as it likes.
  private static final Duration PATIENCE = Duration.ofDays(30);

  private static final int LONGEST_REFUSAL = 4096;

  private final ServerContext context;
  private final IntSupplier apiPort;
  private final Dialer dialer;
  private volatile @Nullable Identity shown;

  /// Takes the API's port as a supplier, since it is not known until the API listens.
  public NodeAgents(ServerContext context, IntSupplier apiPort) {
    this.apiPort = apiPort;
    this.context = context;
    this.dialer =
        new Dialer(
            context.vertx(),
            this::newOptions,
            () -> context.authority().isDue(requireNonNull(shown)));
  }

  private HttpClientOptions newOptions() {
    Identity identity = context.authority().client(Subject.NODE_CALLER);
    shown = identity;
    return HttpCaller.trusting(identity.authority()).setKeyCertOptions(Tls.keys(identity));
  }

  /// Gets a path from a node's agent. The caller closes the body, which is still arriving.
  public InputStream open(String nodeName, String target) throws IOException {
    return call(HttpMethod.GET, nodeName, target, PATIENCE);
  }

  /// The same, giving up on a node that is silent for so long.
  public InputStream open(String nodeName, String target, Duration patience) throws IOException {
    return call(HttpMethod.GET, nodeName, target, patience);
  }

  /// Posts to a path, with no body, for an answer that does not take long.
  InputStream post(String nodeName, String target) throws IOException {
    return call(HttpMethod.POST, nodeName, target, Duration.ofSeconds(30));
  }

  private InputStream call(HttpMethod method, String nodeName, String target, Duration patience)
      throws IOException {
    URI agent = agentOf(nodeName);
    HttpCaller.Reply reply;
    try {
      reply = dialer.http().call(method, URI.create(agent + target), Map.of(), null, patience);
    } catch (IOException e) {
      throw silent(nodeName, agent, e);
    }
    return bodyOf(nodeName, reply);
  }

  /// Sends a body, as it is read, to a path on a node's agent.
  public void put(String nodeName, String target, InputStream body) throws IOException {
    URI agent = agentOf(nodeName);
    HttpCaller.Reply reply;
    try {
      RequestOptions options =
          new RequestOptions().setMethod(HttpMethod.PUT).setAbsoluteURI(agent + target);
      reply = dialer.http().upload(options, body, Duration.ofMinutes(1));
    } catch (IOException e) {
      throw silent(nodeName, agent, e);
    }
    bodyOf(nodeName, reply).close();
  }

  private static InputStream bodyOf(String nodeName, HttpCaller.Reply reply) throws IOException {
    if (reply.status() == 200) {
      return reply.body();
    }
    try (InputStream in = reply.body()) {
      String why = new String(in.readNBytes(LONGEST_REFUSAL), UTF_8).strip();
      throw switch (reply.status()) {
        case 400 -> ApiException.badRequest(why);
        case 404 -> ApiException.of(404, "NotFound", why);
        default ->
            ApiException.internal("node " + nodeName + " answered " + reply.status() + ": " + why);
      };
    }
  }

  /// Joins a client that asks for an upgrade to a path on a node's agent.
  void join(String nodeName, String target, Exchange exchange) throws IOException {
    URI agent = agentOf(nodeName);
    Upgrades.Upgraded far;
    try {
      far =
          Upgrades.demand(
              dialer.connect(agent),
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

  /// Shows the API server's credentials, so it is for [#agentOf] alone.
  Dialer dialer() {
    return dialer;
  }

  private URI agentOf(String nodeName) {
    return agentOf(context.client().get(Node.TYPE, ObjectKey.cluster(nodeName)));
  }

  /// Keeps an embedded server from calling whoever may have a made-up address.
  void requireReal(String what) {
    if (context.config().embedded()) {
      throw ApiException.unavailable(
          what + " is simulated, so it has no logs, processes, ports or metrics", null);
    }
  }

  URI agentOf(Node node) {
    requireReal("node " + node.name());
    int reported = node.status().daemonEndpoints().kubeletEndpoint().Port();
    int port = reported == 0 ? Ports.NODE_AGENT : reported;
    if (port == apiPort.getAsInt()) { // an API server would take our calls for its master's
      throw ApiException.unavailable(
          "node " + node.name() + " reports the API's port as its agent's", null);
    }
    return ProxyTargets.origin("https", addressOf(node), port);
  }

  static IpAddress addressOf(Node node) {
    return NodeAddresses.internal(node)
        .flatMap(each -> IpAddress.tryParse(each).stream())
        .findFirst()
        .orElseThrow(
            () ->
                ApiException.unavailable(
                    "node " + node.name() + " has not reported its address", null));
  }

  private static ApiException silent(String nodeName, URI agent, IOException cause) {
    return ApiException.unavailable(
        "node %s did not answer at %s (%s); run `kemudi status` there"
            .formatted(nodeName, agent.getAuthority(), cause.getMessage()),
        cause);
  }

  @Override
  public void close() {
    dialer.close();
  }
}
