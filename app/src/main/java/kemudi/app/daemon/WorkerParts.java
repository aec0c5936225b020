package kemudi.app.daemon;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.app.join.Membership;
import kemudi.app.join.ServerDoor;
import kemudi.app.join.ServerLink;
import kemudi.app.machine.HostNetwork;
import kemudi.app.machine.Machine;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.api.core.Node;
import kemudi.model.client.ApiException;
import kemudi.model.http.EventLoops;
import kemudi.model.join.Grant;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.object.ObjectKey;
import kemudi.node.registry.depot.RemoteDepot;

/// Everything that runs in a worker's daemon. It starts whether or not the server answers.
final class WorkerParts implements Parts {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration PATIENCE_ALONE = Duration.ofSeconds(10);

  private final Machine machine;
  private final Consumer<String> progress;
  private final Lifecycle lifecycle = new Lifecycle();
  private final SystemTimers timers = lifecycle.own(new SystemTimers());
  private final ServerLink link;
  private final LocalNode node;
  private final Upkeep upkeep = new Upkeep(timers, Duration.ofSeconds(2), this::follow);

  WorkerParts(Machine machine, Consumer<String> progress) {
    this.machine = machine;
    this.progress = progress;
    LocalNode.startRuntime(machine);
    EventLoops loops = lifecycle.own(new EventLoops());
    this.link = lifecycle.own(new ServerLink(machine, loops.vertx(), timers));
    RemoteDepot images =
        lifecycle.own(
            new RemoteDepot(
                loops.vertx(),
                () ->
                    new RemoteDepot.Link(link.membership().server(), link.membership().client())));
    this.node =
        lifecycle.own(
            new LocalNode(machine, link, images, timers, loops.vertx(), this::calledFrom));
  }

  @Override
  public void start() {
    progress.accept("Starting the node");
    runNode();
    lifecycle.start(upkeep).hurry();
  }

  private void calledFrom(IpAddress server) {
    link.calledFrom(server);
    upkeep.hurry();
  }

  private void follow() {
    link.tend();
    runNode();
  }

  /// The node keeps a granted address for as long as the machine has it, so a route that flaps does
  /// not move it.
  private void runNode() {
    Membership now = link.membership();
    IpAddress granted = now.grant().address();
    node.runAs(HostNetwork.addresses().contains(granted) ? granted : link.address(), now.serving());
  }

  @Override
  public JsonObject answer(Question question, String argument, Consumer<String> listener) {
    return switch (question) {
      case READY -> where().with("trouble", awaitReady(listener));
      case STATUS -> {
        Optional<Problem> trouble = trouble();
        yield (trouble.isEmpty()
                ? ClusterStatus.of(link).with("ports", OpenPorts.of(link, machine.name()))
                : JsonObject.EMPTY)
            .with("api", link.membership().server().toString())
            .with("trouble", trouble.map(Problem::getMessage).orElse(""));
      }
      case SETTINGS -> {
        trouble()
            .ifPresent(
                problem -> {
                  throw problem;
                });
        yield new SettingsDesk(link).all();
      }
      case CREDENTIALS,
          REVOKE,
          KEYS,
          KUBECONFIG,
          DASHBOARD,
          TOKEN,
          SERVER_TOKEN,
          LEAVE,
          SNAPSHOT,
          SET ->
          throw new Problem(
              "not-a-server",
              "This machine is a worker, and only a server can do that",
              "Run the command on " + link.membership().hosts().getFirst() + ".");
    };
  }

  private JsonObject where() {
    return JsonObject.of("api", link.membership().server().toString())
        .with("address", link.membership().grant().address().toString());
  }

  /// Returns why the server is away, if it is: the node then serves what it remembers, which is all
  /// that it can do.
  private String awaitReady(Consumer<String> listener) {
    Optional<Problem> trouble = trouble();
    if (trouble.isEmpty()) {
      runNode();
      new Readiness(link, machine, listener).awaitNode(node, PATIENCE);
      return "";
    } else if (!trouble.get().code().equals(ServerDoor.UNREACHABLE)) {
      throw trouble.get();
    }
    var _ = node.awaitNetwork(PATIENCE_ALONE);
    return trouble.get().getMessage();
  }

  private Optional<Problem> trouble() {
    // While the server is lost it is being sought all the time, so the last word is fresh enough.
    if (link.trouble().isEmpty()) {
      link.contact();
    }
    return link.trouble().or(this::refusal);
  }

  private Optional<Problem> refusal() {
    try {
      link.get(Node.TYPE, ObjectKey.cluster(machine.name()));
      return Optional.empty();
    } catch (ApiException e) {
      return Optional.of(
          e.code() == 401
              ? Grant.removal(machine.name())
              : new Problem(
                  ServerDoor.UNREACHABLE,
                  "The API said: " + e.getMessage(),
                  "See `kemudi status` on the server.",
                  e));
    }
  }

  @Override
  public void stopPods() {
    node.shutDown();
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
