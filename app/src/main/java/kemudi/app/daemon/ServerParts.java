package kemudi.app.daemon;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.FileFailures;
import kemudi.app.machine.Machine;
import kemudi.model.client.Client;
import kemudi.model.host.SafeFiles;
import kemudi.model.http.EventLoops;
import kemudi.model.json.JsonObject;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.Identity;
import kemudi.model.pki.Subject;
import kemudi.model.settings.Setting;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.server.ControlPlane;
import kemudi.server.auth.User;
import kemudi.server.auth.token.AdminToken;
import kemudi.server.context.ServerConfig;
import org.jspecify.annotations.Nullable;

/// Everything that runs in a server's daemon, wired by hand.
public final class ServerParts implements Parts {
  private static final Subject ADMIN = Subject.of("kemudi-admin", User.MASTERS);
  private static final Duration PATIENCE = Duration.ofSeconds(90);

  /// What the certificates of the node and the administrator were made for.
  private record Issued(
      IpAddress address, Optional<String> publicAddress, Identity admin, Identity serving) {}

  private final Machine machine;
  private final Consumer<String> progress;
  private final Lifecycle lifecycle = new Lifecycle();
  private final SystemTimers timers = lifecycle.own(new SystemTimers());
  private final ControlPlane server;
  private final Client admin;
  private final LocalDepot images;
  private final LocalNode node;
  private Whereabouts where;
  private @Nullable Issued issued;

  /// Takes where the API is to listen, and whom to tell of the start's progress.
  public ServerParts(Machine machine, IpAddress bindAddress, int port, Consumer<String> progress) {
    this.machine = machine;
    this.progress = progress;
    this.where = Whereabouts.now(machine, List.of(), Optional.empty());
    EventLoops loops = lifecycle.own(new EventLoops());
    this.server =
        new ControlPlane(
            new ServerConfig(
                machine.layout(),
                where.address(),
                bindAddress,
                port,
                where.names(),
                machine.network()),
            timers,
            loops.vertx());
    this.admin = server.client(User.of(ADMIN.user(), User.MASTERS), "kemudi");
    this.images = DepotRoute.mount(server, machine.layout(), timers, loops.vertx());
    this.node =
        new LocalNode(
            machine,
            server.client(User.node(machine.name()), "kubelet"),
            images,
            timers,
            loops.vertx(),
            _ -> {});
  }

  @Override
  public void start() {
    progress.accept("Starting the API");
    LocalNode.startRuntime(machine);
    lifecycle.start(server);
    lifecycle.start(images);
    if (machine.role().runsPods()) {
      progress.accept("Starting the node");
    }
    lifecycle.own(node);
    follow();
    server.callOnWorkers();
    lifecycle.start(new Upkeep(timers, this::follow));
  }

  /// Brings certificates, the API's endpoints and the node in line with where the machine is now.
  private synchronized Whereabouts follow() {
    Whereabouts now =
        Whereabouts.now(
            machine,
            server.workerAddresses(),
            new SettingsDesk(admin).current().get(Setting.PUBLIC_ADDRESS));
    if (now.address().isLoopback() && !where.address().isLoopback()) {
      return where; // between losing one address and getting the next
    }
    server.moveTo(now.address(), now.names());
    if (!now.own().containsAll(where.own()) || !now.address().equals(where.address())) {
      server.callOnWorkers();
    }
    where = now;
    Issued held = issued;
    if (held == null
        || !held.address().equals(now.address())
        || !held.publicAddress().equals(now.publicAddress())
        || held.admin().isDue(timers.instant())) {
      held = issue(now);
      issued = held;
    }
    if (machine.role().runsPods()) {
      node.runAs(now.address(), held.serving());
    }
    return now;
  }

  private Issued issue(Whereabouts now) {
    Identity login = server.authority().client(ADMIN);
    try {
      SafeFiles.writeSecret(
          Kubeconfig.adminFile(machine.layout()),
          Kubeconfig.of(now.address().toString(), server.port(), login).text());
    } catch (IOException e) {
      throw FileFailures.problem(e);
    }
    List<String> hosts = new ArrayList<>(now.names());
    hosts.addAll(
        List.of(
            "docker-registry.default.svc",
            "docker-registry.default.svc." + machine.network().domain()));
    return new Issued(
        now.address(),
        now.publicAddress(),
        login,
        server
            .authority()
            .server(Subject.of(User.node(machine.name()).name(), "system:nodes"), hosts));
  }

  @Override
  public JsonObject answer(Question question, String argument, Consumer<String> listener) {
    return switch (question) {
      case READY -> {
        Readiness readiness = new Readiness(admin, machine, listener);
        readiness.awaitApi(PATIENCE);
        if (machine.role().runsPods()) {
          readiness.awaitNode(node, PATIENCE);
        }
        Whereabouts now = follow();
        yield JsonObject.of("token", machine.role().runsPods() ? AdminToken.ensure(admin) : "")
            .with("address", now.address().toString())
            .with("publicHost", now.publicHost());
      }
      case STATUS ->
          ClusterStatus.of(admin)
              .with("api", "https://" + follow().publicHost() + ":" + server.port());
      case KUBECONFIG ->
          JsonObject.of(
              "text",
              Kubeconfig.of(
                      follow().publicHost(),
                      server.port(),
                      server.authority().client(argument.isEmpty() ? ADMIN : Subject.of(argument)))
                  .text());
      case TOKEN ->
          JsonObject.of(
              "token", server.joinToken(follow().forJoining(), Duration.parse(argument)).text());
      case SETTINGS -> new SettingsDesk(admin).all();
      case SET -> {
        String[] sides = argument.split("=", 2);
        JsonObject outcome = new SettingsDesk(admin).set(sides[0], sides[1]);
        follow();
        yield outcome;
      }
    };
  }

  @Override
  public void close() {
    lifecycle.close();
  }
}
