package kemudi.server.join;

import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.http.HttpCaller;
import kemudi.model.join.Greeting;
import kemudi.model.lifecycle.Component;
import kemudi.model.net.IpAddress;
import kemudi.model.net.NodeAddresses;
import kemudi.model.net.Ports;
import kemudi.model.object.ObjectKey;
import kemudi.model.pki.Subject;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Credential;
import kemudi.server.context.ServerContext;

/// The machines that have joined. A worker cannot ask where a server has moved to, so the server
/// calls on each, and the worker sees where the call came from.
public final class Workers implements Component {
  /// On the Node of a machine that came through the door: when it did.
  static final String JOINED = "kemudi/joined";

  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final ServerContext context;
  private final Informer<Node> nodes;
  private final WorkQueue<String> untold;

  public Workers(ServerContext context) {
    this.context = context;
    this.nodes = context.informers().of(Node.TYPE);
    this.untold = new WorkQueue<>("calls on workers", context.timers());
  }

  @Override
  public void start() {
    untold.serve(4, this::tell);
  }

  /// Their addresses, that of the oldest first.
  public List<IpAddress> addresses() {
    return all()
        .sorted(
            Comparator.comparing(
                    (Node node) -> node.metadata().annotations().getOrDefault(JOINED, ""))
                .thenComparing(Node::name))
        .flatMap(node -> address(node).stream())
        .toList();
  }

  /// The certificate of a Node's machine, if that has joined as a worker.
  public static Optional<Credential> describe(Node node) {
    User user = User.node(node.name());
    return node.annotations().containsKey(JOINED)
        ? Optional.of(
            new Credential(
                "node-" + node.name(),
                Credential.Kind.NODE,
                user.name(),
                List.of("system:nodes"),
                "renews itself",
                node.metadata().creationTimestampOr(Instant.EPOCH),
                Optional.empty(),
                false))
        : Optional.empty();
  }

  /// Calls on each, again and again until it answers.
  public void tellAll() {
    all().map(Node::name).forEach(untold::add);
  }

  private Stream<Node> all() {
    return nodes.list().stream().filter(node -> node.metadata().annotations().containsKey(JOINED));
  }

  private Next tell(String name) {
    Optional<IpAddress> address = nodes.find(ObjectKey.cluster(name)).flatMap(Workers::address);
    if (address.isEmpty()) {
      return Next.DONE;
    }
    URI url = URI.create("https://" + address.get() + ":" + Ports.NODE_AGENT + Greeting.CALL_PATH);
    try (HttpCaller http =
        HttpCaller.secure(
            context.vertx(),
            context.authority().client(Subject.of("kube-apiserver", User.MASTERS)))) {
      http.call(HttpMethod.POST, url, Map.of(), null, PATIENCE).body().close();
      return Next.DONE;
    } catch (IOException _) {
      return Next.after(PATIENCE.multipliedBy(2));
    }
  }

  private static Optional<IpAddress> address(Node node) {
    return NodeAddresses.internal(node)
        .flatMap(each -> IpAddress.tryParse(each).stream())
        .findFirst();
  }

  @Override
  public void close() {
    untold.close();
  }
}
