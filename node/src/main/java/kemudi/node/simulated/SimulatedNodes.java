package kemudi.node.simulated;

import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.client.Client;
import kemudi.model.client.Query;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informers;
import kemudi.model.host.Layout;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.Cidr;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.object.ObjectKey;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.plan.Member;

/// The simulated nodes of one cluster, and the way to tell their pods what to do.
///
/// Unless they are told otherwise, every image can be pulled, probes and hooks pass, init
/// containers and those of a Job exit with 0 at once, and all others run until they are stopped.
public final class SimulatedNodes implements AutoCloseable {
  /// Set aside for benchmarks by RFC 2544, so that it is no real machine's.
  private static final Cidr ADDRESSES = Cidr.parse("198.18.0.0/15");

  private final Function<String, Client> clients;
  private final ClusterNetwork network;
  private final Timers timers;
  private final Vertx vertx;
  private final Path folder;
  private final Script script = new Script();
  private final Map<String, SimulatedNode> nodes = new ConcurrentHashMap<>();
  private final AtomicInteger added = new AtomicInteger();

  /// @param clients gives, for a node's name, a client that acts as `system:node:NAME`
  /// @param folder where each node keeps a few small files for each pod while it runs
  public SimulatedNodes(
      Function<String, Client> clients,
      ClusterNetwork network,
      Timers timers,
      Vertx vertx,
      Path folder) {
    this.clients = clients;
    this.network = network;
    this.timers = timers;
    this.vertx = vertx;
    this.folder = folder;
  }

  public void add(String name) {
    add(name, NodeShape.ROOMY);
  }

  /// Starts a node and returns at once. It registers, and is Ready once it has a range of
  /// addresses.
  public void add(String name, NodeShape shape) {
    int number = added.incrementAndGet();
    Client client = clients.apply(name);
    Path own = folder.resolve("node-" + number);
    // With no network to route, it has no use for the other Nodes, and holding them would make the
    // memory of a simulation grow with the square of their number.
    Informers informers =
        new Informers(client, Map.of(Node.TYPE, Query.ALL.withField("metadata.name", name)));
    NodeContext context =
        new NodeContext(
            name,
            ADDRESSES.address(number),
            Layout.under(own),
            network,
            client,
            informers,
            new EventRecorder(client, timers, "kubelet", name),
            timers,
            vertx);
    SimulatedNode node = new SimulatedNode(context, own, shape, script);
    if (nodes.putIfAbsent(name, node) != null) {
      throw new IllegalArgumentException("There is already a simulated node named " + name);
    }
    node.start();
  }

  /// Switches a node off without a word, as a power cut does. Its Node and pods stay in the API,
  /// and [#add] switches it on again.
  public void stop(String name) {
    SimulatedNode node = nodes.remove(name);
    if (node == null) {
      throw new IllegalArgumentException(
          "There is no simulated node named " + name + ", only " + names());
    }
    node.close();
  }

  /// Those that are switched on, in order.
  public List<String> names() {
    return nodes.keySet().stream().sorted().toList();
  }

  /// Sets what the main containers of some pods do, both now and when they start later. The newest
  /// word on a container counts.
  public void tell(Predicate<Pod> pods, Conduct conduct) {
    script.add((pod, member) -> member.role() == Member.Role.MAIN && pods.test(pod), conduct);
    review();
  }

  /// The same for their container or init container of one name.
  public void tell(Predicate<Pod> pods, String container, Conduct conduct) {
    script.add((pod, member) -> member.name().equals(container) && pods.test(pod), conduct);
    review();
  }

  /// Ends a running container once. The pod's restart policy says what follows.
  public void exit(ObjectKey pod, String container, int code) {
    if (nodes.values().stream().noneMatch(node -> node.exit(pod, container, code))) {
      throw new IllegalStateException(
          "No container " + container + " of pod " + pod + " is running on a simulated node");
    }
  }

  /// Takes an image, spelled as the pod does, from the registry and from every node.
  public void failPulls(String image) {
    script.lose(image);
  }

  /// Forgets all that containers and images were told.
  public void reset() {
    script.clear();
    review();
  }

  private void review() {
    nodes.values().forEach(SimulatedNode::review);
  }

  /// Stops every node, and returns when their threads have ended and their files are gone.
  @Override
  public void close() {
    names().forEach(this::stop);
  }
}
