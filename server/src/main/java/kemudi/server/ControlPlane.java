package kemudi.server;

import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import kemudi.model.client.Client;
import kemudi.model.image.Repositories;
import kemudi.model.join.JoinToken;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.context.ServerConfig;
import kemudi.server.context.ServerContext;
import kemudi.server.credentials.Registrar;
import kemudi.server.http.Route;
import kemudi.server.join.JoinTokens;
import kemudi.server.join.ServerEnrolment;
import kemudi.server.join.Workers;
import kemudi.server.keys.RotatingKey;
import kemudi.server.store.Dump;
import kemudi.server.traffic.AuditLog;
import org.jspecify.annotations.Nullable;

/// Everything that makes a machine a server, wired by hand.
public final class ControlPlane implements Component {
  /// In the data folder of a server on SQLite.
  public static final String DATABASE_FILE = "store/objects.db";

  private final Lifecycle parts = new Lifecycle();
  private final Storage storage;
  private final ApiServer server;
  private final Workers workers;
  private final List<Function<ServerContext, Component>> otherControllers = new ArrayList<>();
  private volatile @Nullable Leading soleLeader;

  /// Opens the certificate authority in the data folder, or makes one there.
  public ControlPlane(ServerConfig config, Timers timers, Vertx vertx) {
    storage = parts.own(new Storage(config, timers, vertx));
    server = parts.own(new ApiServer(config, storage, timers, vertx));
    workers = new Workers(server.context());
  }

  /// Before the start: has the API's port also answer by a route from outside this module.
  public void addRoute(Route route) {
    doors().addRoute(route);
  }

  public Doors doors() {
    return server.doors();
  }

  /// Before the start: gives image streams the registry that they show.
  public void useRepositories(Repositories repositories) {
    server.useRepositories(repositories);
  }

  /// Before the start: adds a controller from outside this module to those that only the leader
  /// runs. It is made anew for each term, and must write through the client that it is given.
  public void addController(Function<ServerContext, Component> controller) {
    otherControllers.add(controller);
  }

  /// The other servers, and this one's place among them. A server on SQLite has none.
  public Optional<Fellowship> fellowship() {
    return server.fellowship();
  }

  /// Before the start: returns whether the store can be opened, as soon as it can or the time is
  /// up. On etcd that takes a majority of the servers. The start itself waits for as long as it
  /// takes.
  public boolean awaitStore(Duration patience) {
    return storage.awaitReachable(patience);
  }

  /// Between [#awaitStore] and the start: fills a store that is new.
  public void restore(Dump dump) {
    storage.store().restore(dump);
  }

  /// Once started: everything in the store, as it is on disk.
  public Dump dump() {
    return storage.store().dump();
  }

  /// A client in this process. The agent names it in `managedFields`.
  public Client client(User user, String agent) {
    return server.api().client(user, agent);
  }

  public CertificateAuthority authority() {
    return context().authority();
  }

  /// Once started: what has been issued.
  public Registrar credentials() {
    return server.access().registrar();
  }

  public AuditLog audit() {
    return server.audit();
  }

  /// Sets the life of the certificates that renew themselves. Those that would outlast it are due.
  public void certifyFor(Duration life) {
    authority().certifyFor(life);
    server.aggregator().authority().certifyFor(life);
    storage.etcd().ifPresent(etcd -> etcd.authority().certifyFor(life));
  }

  /// Once started: the keys that can be rotated.
  public List<RotatingKey> keys() {
    List<RotatingKey> keys = new ArrayList<>(List.of(server.access().tokenKey()));
    storage.secretKeys().ifPresent(own -> keys.add(new SecretsKey(own, fellowship())));
    return keys;
  }

  /// The API's port, once started.
  public int port() {
    return server.port();
  }

  @Override
  public void start() {
    startApi();
    parts.start(workers);
    fellowship().ifPresentOrElse(this::standForElection, this::leadAlone);
  }

  private void leadAlone() {
    soleLeader =
        parts.start(
            new Leading(server, server.api(), false, List.of(server.address()), otherControllers));
  }

  private void standForElection(Fellowship fellowship) {
    List<Function<ServerContext, Component>> others = new ArrayList<>(otherControllers);
    others.add(fellowship::memberKeeper);
    fellowship
        .parts(
            (lease, live) -> new Leading(server, server.api().fencedBy(lease), true, live, others))
        .forEach(parts::start);
  }

  /// Once started: makes the API's certificate and endpoints those of a machine with this address
  /// and these further names. It also replaces a certificate that is due, so call it now and then.
  public void moveTo(IpAddress now, List<String> otherNames) {
    if (server.moveTo(now, otherNames) && soleLeader != null) {
      soleLeader.serversAre(List.of(now));
    }
  }

  /// The addresses of the machines that have joined, that of the oldest first.
  public List<IpAddress> workerAddresses() {
    return workers.addresses();
  }

  /// Lets every worker see where this server is now.
  public void callOnWorkers() {
    workers.tellAll();
  }

  /// A token with which machines can join, looking for this server at these hosts.
  public JoinToken joinToken(List<String> hosts, Duration life) {
    return new JoinTokens(context()).issue(hosts, port(), life);
  }

  /// The same, for machines that are to be servers.
  public JoinToken serverToken(List<String> hosts, Duration life) {
    if (storage.etcd().isEmpty()) {
      throw ServerEnrolment.needsEtcd();
    }
    return new JoinTokens(context()).issueForServers(hosts, port(), life);
  }

  /// Starts the API with no controller or scheduler acting on it, as a test of the API wants it.
  void startApi() {
    storage.start();
    server.start();
  }

  ServerContext context() {
    return server.context();
  }

  Kinds kinds() {
    return server.kinds();
  }

  @Override
  public void close() {
    parts.close();
  }
}
