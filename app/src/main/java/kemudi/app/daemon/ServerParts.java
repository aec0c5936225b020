package kemudi.app.daemon;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import kemudi.app.backup.Snapshots;
import kemudi.app.backup.StoreOrigin;
import kemudi.app.dashboard.DashboardDoor;
import kemudi.app.doctor.notices.PodNotices;
import kemudi.app.doctor.notices.TrafficNotices;
import kemudi.app.login.Applicant;
import kemudi.app.login.Kubeconfig;
import kemudi.app.machine.Machine;
import kemudi.app.machine.StoreKind;
import kemudi.app.settings.SettingsDesk;
import kemudi.model.client.Client;
import kemudi.model.http.EventLoops;
import kemudi.model.http.Tls;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Problem;
import kemudi.model.lifecycle.SystemTimers;
import kemudi.model.lifecycle.Threads;
import kemudi.model.net.IpAddress;
import kemudi.model.net.Ports;
import kemudi.node.registry.depot.LocalDepot;
import kemudi.server.ControlPlane;
import kemudi.server.Fellowship;
import kemudi.server.auth.User;
import kemudi.server.auth.token.AdminToken;
import kemudi.server.context.EtcdConfig;
import kemudi.server.context.ServerConfig;
import kemudi.server.etcd.Etcd;

/// Everything that runs in a server's daemon, wired by hand.
public final class ServerParts implements Parts {
  private static final Duration PATIENCE = Duration.ofSeconds(90);
  private static final Duration PATIENCE_ALONE = Duration.ofSeconds(15);

  private final Machine machine;
  private final Consumer<String> progress;
  private final Lifecycle lifecycle = new Lifecycle();
  private final SystemTimers timers = lifecycle.own(new SystemTimers());
  private final StoreOrigin origin;
  private final ControlPlane server;
  private final Snapshots snapshots;
  private final Client admin;
  private final LocalDepot images;
  private final LocalNode node;
  private final Presence presence;
  private final Threads lateStart = new Threads("late start");

  /// Why this server does not serve, from a start that found no majority until one has come.
  private volatile Optional<Problem> waiting = Optional.empty();

  /// Takes where the API is to listen, and whom to tell of the start's progress.
  public ServerParts(Machine machine, IpAddress bindAddress, int port, Consumer<String> progress) {
    this.machine = machine;
    this.progress = progress;
    Whereabouts where = Whereabouts.now(machine, List.of(), Optional.empty());
    this.origin = StoreOrigin.establish(machine);
    EventLoops loops = lifecycle.own(new EventLoops());
    Thread.startVirtualThread(Tls::engine); // loads its library while the store opens
    this.server =
        new ControlPlane(
            new ServerConfig(
                machine.layout(),
                where.address(),
                bindAddress,
                port,
                where.names(),
                machine.network(),
                machine.store() == StoreKind.ETCD
                    ? Optional.of(EtcdConfig.of(machine.name()))
                    : Optional.empty()),
            timers,
            loops.vertx());

    server.addController(PodNotices::new);
    server.addController(TrafficNotices::new);
    this.admin = server.client(User.of(Applicant.ADMIN.user(), User.MASTERS), "kemudi");
    this.snapshots = new Snapshots(machine, server::dump, admin, timers);
    this.images = DepotRoute.mount(server, machine.layout(), timers, loops.vertx());
    server.doors().add(new DashboardDoor(server, new DepotRoute(images), loops.vertx(), timers));
    this.node =
        new LocalNode(
            machine,
            server.client(User.node(machine.name()), "kubelet"),
            images,
            timers,
            loops.vertx(),
            _ -> {});
    this.presence = new Presence(machine, where, server, admin, node);
  }

  @Override
  public void start() {
    progress.accept("Starting the API");
    LocalNode.startRuntime(machine);
    boolean isNew = !Etcd.hasServed(machine.layout());
    if (lifecycle.own(server).awaitStore(isNew ? PATIENCE : PATIENCE_ALONE)) {
      serve(isNew);
      return;
    }
    // Servers that were all off are started one after another, so the first must not wait for the
    // rest.
    waiting =
        Optional.of(
            new Problem(
                "no-majority",
                "This server is waiting for a majority of the servers",
                "Start the others, and see that TCP port "
                    + Ports.ETCD_PEERS
                    + " is open between them."));
    lateStart.start(
        () -> {
          try {
            serve(isNew);
            waiting = Optional.empty();
          } catch (Problem e) {
            waiting = Optional.of(e);
            throw e;
          }
        });
  }

  /// A new server that has its vote and then cannot start gives it back, or the others would wait
  /// for it.
  private void serve(boolean isNew) {
    try {
      serve();
    } catch (Problem e) {
      if (isNew && Etcd.hasServed(machine.layout())) {
        server.fellowship().ifPresent(Fellowship::withdraw);
      }
      throw e;
    }
  }

  private void serve() {
    origin.fill(server::restore);
    server.start();
    origin.started();
    lifecycle.start(images);
    if (machine.role().runsPods()) {
      progress.accept("Starting the node");
    }
    lifecycle.own(node);
    presence.follow();
    server.callOnWorkers();
    lifecycle.start(snapshots);
    lifecycle.start(new Upkeep(timers, Duration.ofSeconds(4), presence::follow));
  }

  private CredentialsDesk credentials() {
    return new CredentialsDesk(server.credentials(), server.audit());
  }

  /// None on SQLite. Throws a [Problem] unless this server can serve.
  private List<Fellowship.Server> servers() {
    waiting.ifPresent(
        problem -> {
          throw problem;
        });
    return server.fellowship().map(Fellowship::servers).orElse(List.of());
  }

  @Override
  public JsonObject answer(Question question, String argument, Consumer<String> listener) {
    List<Fellowship.Server> servers;
    try {
      servers = servers();
    } catch (Problem e) {
      if (question == Question.STATUS
          || (question == Question.READY && e.code().equals("no-majority"))) {
        return JsonObject.of("trouble", e.getMessage())
            .with("api", "https://" + machine.address() + ":" + Ports.API);
      }
      throw e;
    }
    return switch (question) {
      case READY -> {
        Readiness readiness = new Readiness(admin, machine, listener);
        readiness.awaitApi(PATIENCE);
        if (machine.role().runsPods()) {
          readiness.awaitNode(node, PATIENCE);
        }
        Whereabouts now = presence.follow();
        yield JsonObject.of("token", machine.role().runsPods() ? AdminToken.ensure(admin) : "")
            .with("address", now.address().toString())
            .with("publicHost", now.publicHost())
            .with("servers", servers.size());
      }
      case STATUS ->
          ClusterStatus.of(admin)
              .with("ports", OpenPorts.of(admin, machine.name()))
              .with("servers", JsonArray.from(servers, ClusterStatus::summary))
              .with("api", "https://" + presence.follow().publicHost() + ":" + server.port());
      case KUBECONFIG -> {
        Applicant applicant = Applicant.of(JsonReader.readObject(argument));
        Kubeconfig made =
            Kubeconfig.of(
                presence.follow().publicHost(),
                server.port(),
                credentials().issue(applicant, admin));
        yield JsonObject.of("text", made.text(applicant.namespace()));
      }
      case DASHBOARD ->
          new DashboardDesk(server)
              .link(
                  Applicant.of(JsonReader.readObject(argument)),
                  admin,
                  presence.follow().publicHost());
      case CREDENTIALS -> credentials().list();
      case REVOKE -> {
        JsonObject revoked = credentials().revoke(JsonReader.readObject(argument));
        presence.follow(); // which replaces the administrator's, if that was among them
        yield revoked;
      }
      case TOKEN ->
          credentials()
              .handOut(server.joinToken(presence.hostsForJoining(), Duration.parse(argument)));
      case SERVER_TOKEN ->
          credentials()
              .handOut(server.serverToken(presence.hostsForJoining(), Duration.parse(argument)));
      case KEYS ->
          new KeysDesk(server.keys(), server.audit()).answer(JsonReader.readObject(argument));
      case LEAVE -> {
        if (servers.size() > 1) {
          listener.accept("Seeing that the other servers hold every image");
          images.handOver();
        }
        server.fellowship().ifPresent(Fellowship::leave);
        yield JsonObject.EMPTY;
      }
      case SNAPSHOT -> {
        Path file =
            ControlSocket.file(machine.layout()).resolveSibling(UUID.randomUUID() + ".tar.gz");
        snapshots.writeTo(file);
        yield JsonObject.of("file", file.toString());
      }
      case SETTINGS -> new SettingsDesk(admin).all();
      case SET -> {
        String[] sides = argument.split("=", 2);
        JsonObject outcome = new SettingsDesk(admin).set(sides[0], sides[1]);
        presence.follow();
        yield outcome;
      }
    };
  }

  @Override
  public void stopPods() {
    node.shutDown();
  }

  @Override
  public void close() {
    lateStart.close();
    lifecycle.close();
  }
}
