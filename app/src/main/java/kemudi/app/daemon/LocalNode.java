package kemudi.app.daemon;

import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.function.Consumer;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informers;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.node.NodeAgent;
import kemudi.node.context.NodeContext;
import kemudi.node.registry.depot.Depot;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// This machine's [NodeAgent], which starts anew when its address or certificate changes. Pods keep
/// serving meanwhile, as they do through a restart of the daemon.
final class LocalNode implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(LocalNode.class);

  private record Running(IpAddress address, Identity serving, NodeAgent agent) {}

  private final Machine machine;
  private final Client client;
  private final Depot images;
  private final Timers timers;
  private final Vertx vertx;
  private final Consumer<IpAddress> serverCalls;
  private final Lifecycle parts = new Lifecycle();
  private @Nullable Running running;
  private boolean closed;

  /// `serverCalls` hears where a server calls from to say that it has moved.
  LocalNode(
      Machine machine,
      Client client,
      Depot images,
      Timers timers,
      Vertx vertx,
      Consumer<IpAddress> serverCalls) {
    this.machine = machine;
    this.client = client;
    this.images = images;
    this.timers = timers;
    this.vertx = vertx;
    this.serverCalls = serverCalls;
  }

  /// Launches our own containerd, if the machine uses it, so that it starts while the rest does.
  static void startRuntime(Machine machine) {
    if (machine.role().runsPods() && machine.node().runtimeSocket().isEmpty()) {
      NodeAgent.startRuntime(machine.layout());
    }
  }

  /// Does nothing if it already runs like this.
  synchronized void runAs(IpAddress address, Identity serving) {
    if (closed
        || (running != null
            && running.address().equals(address)
            && running.serving().equals(serving))) {
      return;
    }
    if (running != null) {
      LOG.info("the node starts anew at {}", address);
    }
    running = null;
    parts.close();
    NodeChoices choices = machine.node();
    NodeContext context =
        new NodeContext(
            machine.name(),
            address,
            machine.layout(),
            machine.network(),
            client,
            parts.start(new Informers(client)),
            parts.own(new EventRecorder(client, timers, "kubelet", machine.name())),
            timers,
            vertx);
    NodeAgent agent =
        new NodeAgent(
            context,
            new NodeAgent.Options(
                serving,
                choices.labels(),
                choices.taints(),
                choices.reserved(),
                choices.runtimeSocket()),
            images);
    agent.onServerCall(serverCalls);
    running = new Running(address, serving, parts.start(agent));
  }

  /// Whether the node serves rules and DNS, or comes to within this time.
  boolean awaitNetwork(Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    // In short waits, because the agent may be replaced meanwhile.
    while (!agent().awaitNetwork(Duration.ofMillis(500))) {
      if (System.nanoTime() - deadline >= 0) {
        return false;
      }
    }
    return true;
  }

  /// Stops every pod, and keeps the agent from starting anew, which would start them again.
  void shutDown() {
    Running last;
    synchronized (this) {
      closed = true;
      last = running;
    }
    if (last != null) {
      last.agent().shutDown();
    }
  }

  private synchronized NodeAgent agent() {
    if (running == null) {
      throw new Problem(
          "not-ready",
          "The node could not start at its new address",
          "See " + Daemon.logFile(machine.layout()) + "; the daemon keeps trying.");
    }
    return running.agent();
  }

  @Override
  public synchronized void close() {
    closed = true;
    parts.close();
  }
}
