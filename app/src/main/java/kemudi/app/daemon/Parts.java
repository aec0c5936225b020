package kemudi.app.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.machine.NodeChoices;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informers;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.node.NodeAgent;
import kemudi.node.context.NodeContext;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.auth.token.AdminToken;
import kemudi.server.context.ServerConfig;
import org.jspecify.annotations.Nullable;

/// Everything that runs in a machine's daemon, wired by hand.
public final class Parts implements Component {
  private static final Subject ADMIN = Subject.of("kemudi-admin", User.MASTERS);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  private final Machine machine;
  private final IpAddress address;
  private final Consumer<String> progress;
  private final Lifecycle lifecycle = new Lifecycle();
  private final SystemTimers timers = lifecycle.own(new SystemTimers());
  private final EventLoops loops;
  private final ControlPlane server;
  private volatile @Nullable NodeAgent node;

  /// Takes where the API is to listen, and whom to tell of the start's progress.
  public Parts(Machine machine, IpAddress bindAddress, int port, Consumer<String> progress) {
    this.machine = machine;
    this.address = machine.address();
    this.progress = progress;
    this.loops = lifecycle.own(new EventLoops());
    this.server =
        new ControlPlane(
            new ServerConfig(
                machine.layout(), address, bindAddress, port, hosts(), machine.network()),
            timers,
            loops.vertx());
  }

  @Override
  public void start() {
    progress.accept("Starting the API");
    if (machine.role().runsPods() && machine.node().runtimeSocket().isEmpty()) {
      NodeAgent.startRuntime(machine.layout());
    }
    lifecycle.start(server);
    try {
      SafeFiles.writeSecret(
          Kubeconfig.adminFile(machine.layout()), kubeconfig(address.toString(), ADMIN));
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
    if (machine.role().runsPods()) {
      progress.accept("Starting the node");
      startNode();
    }
  }

  private void startNode() {
    User user = User.node(machine.name());
    Client client = server.client(user, "kubelet");
    NodeChoices choices = machine.node();
    NodeContext context =
        new NodeContext(
            machine.name(),
            address,
            machine.layout(),
            machine.network(),
            client,
            lifecycle.start(new Informers(client)),
            lifecycle.own(new EventRecorder(client, timers, "kubelet", machine.name())),
            timers,
            loops.vertx());
    List<String> hosts = new ArrayList<>(hosts());
    hosts.addAll(
        List.of(
            "docker-registry.default.svc",
            "docker-registry.default.svc." + machine.network().domain()));
    Identity serving = server.authority().server(Subject.of(user.name(), "system:nodes"), hosts);
    node =
        lifecycle.start(
            new NodeAgent(
                context,
                new NodeAgent.Options(
                    serving,
                    choices.labels(),
                    choices.taints(),
                    choices.reserved(),
                    choices.runtimeSocket())));
  }

  /// Every name and address under which someone may call this machine.
  private List<String> hosts() {
    return Stream.of(
            Stream.of(machine.name(), "localhost"),
            machine.publicAddress().stream(),
            HostNetwork.addresses().stream().map(IpAddress::toString))
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  /// Answers a command's question, or throws a [Problem].
  public JsonObject answer(Question question, String argument, Consumer<String> listener) {
    Client admin = server.client(User.of(ADMIN.user(), User.MASTERS), "kemudi");
    return switch (question) {
      case READY -> {
        new Readiness(admin, machine, listener).await(node, PATIENCE);
        yield JsonObject.of("token", machine.role().runsPods() ? AdminToken.ensure(admin) : "");
      }
      case STATUS -> ClusterStatus.of(admin);
      case KUBECONFIG ->
          JsonObject.of(
              "text",
              kubeconfig(machine.publicHost(), argument.isEmpty() ? ADMIN : Subject.of(argument)));
    };
  }

  private String kubeconfig(String host, Subject subject) {
    return Kubeconfig.of(host, server.port(), server.authority().client(subject)).text();
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
