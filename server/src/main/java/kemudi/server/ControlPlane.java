package kemudi.server;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Vertx;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.Stream;
import kemudi.model.build.BuildPods;
import kemudi.model.client.Client;
import kemudi.model.control.Informers;
import kemudi.model.control.OpenCalls;
import kemudi.model.image.Repositories;
import kemudi.model.join.JoinToken;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Lifecycle;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.pki.CertificateAuthority;
import kemudi.server.aggregation.Aggregator;
import kemudi.server.api.Api;
import kemudi.server.api.Guards;
import kemudi.server.api.Kinds;
import kemudi.server.auth.User;
import kemudi.server.auth.ledger.Records;
import kemudi.server.auth.rbac.DefaultRoles;
import kemudi.server.context.ServerConfig;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.Controllers;
import kemudi.server.controllers.builds.BuildController;
import kemudi.server.credentials.Registrar;
import kemudi.server.custom.CustomKinds;
import kemudi.server.discovery.DiscoveryRoute;
import kemudi.server.etcd.Etcd;
import kemudi.server.http.ApiHandler;
import kemudi.server.http.HealthRoute;
import kemudi.server.http.MetricsRoute;
import kemudi.server.http.OpenApiRoute;
import kemudi.server.http.ResourceRoute;
import kemudi.server.http.Route;
import kemudi.server.join.Enrolment;
import kemudi.server.join.JoinDoor;
import kemudi.server.join.JoinTokens;
import kemudi.server.join.ServerEnrolment;
import kemudi.server.join.Workers;
import kemudi.server.keys.RotatingKey;
import kemudi.server.kinds.BuiltInKinds;
import kemudi.server.kinds.apiextensions.DefinitionRules;
import kemudi.server.kinds.apiregistration.ApiServiceRules;
import kemudi.server.leadership.Election;
import kemudi.server.metrics.NodeMetricsRules;
import kemudi.server.metrics.PodMetricsRules;
import kemudi.server.metrics.Summaries;
import kemudi.server.openapi.OpenApi;
import kemudi.server.scheduler.Scheduler;
import kemudi.server.store.Dump;
import kemudi.server.store.DurableStore;
import kemudi.server.store.EtcdStore;
import kemudi.server.store.Rotatable;
import kemudi.server.store.Sealer;
import kemudi.server.store.SqliteStore;
import kemudi.server.streams.NodeAgents;
import kemudi.server.streams.Streams;
import kemudi.server.traffic.AuditLog;
import kemudi.server.traffic.RequestCounts;
import kemudi.server.traffic.Throttle;
import kemudi.server.traffic.Traffic;
import kemudi.server.webhook.WebhookCaller;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Everything that makes a machine a server, wired by hand.
public final class ControlPlane implements Component {
  /// In the data folder of a server on SQLite.
  public static final String DATABASE_FILE = "store/objects.db";

  private static final Logger LOG = LoggerFactory.getLogger(ControlPlane.class);

  private final Lifecycle parts = new Lifecycle();
  private final Kinds kinds = new Kinds();
  private final DurableStore store;
  private final Supplier<Rotatable> secretKeys;
  private final Api api;
  private final ServerContext context;
  private final AccessControl access;
  private final Aggregator aggregator;
  private final WebhookCaller webhooks;
  private final AdmissionSteps admission;
  private final List<Route> otherRoutes = new ArrayList<>();
  private OpenShiftParts openShift;
  private volatile int port;
  private final Workers workers;
  private volatile IpAddress address;
  private volatile @Nullable ApiPort apiPort;
  private final @Nullable Etcd etcd;
  private final @Nullable Fellowship fellowship;

  private final List<Function<ServerContext, Component>> otherControllers = new ArrayList<>();
  private volatile @Nullable Leading soleLeader;
  private final AuditLog audit;
  private boolean etcdStarted;

  /// Opens the certificate authority in the data folder, or makes one there.
  public ControlPlane(ServerConfig config, Timers timers, Vertx vertx) {
    Path data = config.layout().data();
    RandomGenerator random = new Random(new SecureRandom().nextLong());
    etcd = config.etcd().map(member -> new Etcd(config, member, timers, vertx)).orElse(null);
    Path keys = data.resolve(Sealer.FILE);
    if (etcd == null) {
      SqliteStore own = new SqliteStore(data.resolve(DATABASE_FILE), new Sealer(keys, timers));
      store = own;
      secretKeys = own::secretKeys;
    } else {
      byte[] first = etcd.secretFor("the first key for Secrets");
      EtcdStore shared = new EtcdStore(etcd.client(), new Sealer(keys, timers, () -> first));
      store = shared;
      secretKeys = shared::secretKeys;
    }
    api = new Api(store, kinds, timers, random);
    Client client = api.client(User.API_SERVER, "kube-apiserver");
    CertificateAuthority authority =
        CertificateAuthority.open(data.resolve("pki/ca.pem"), "kemudi-ca", timers);
    context =
        new ServerContext(config, authority, client, new Informers(client), timers, random, vertx);
    Client unguarded = new Api(store, kinds, timers, random).client(User.API_SERVER, "kemudi");
    access = new AccessControl(context, store, new Records(store, unguarded));
    audit = parts.own(new AuditLog(config.layout().logs(), timers));
    address = config.address();
    workers = new Workers(context);
    webhooks = parts.own(new WebhookCaller(context));
    admission = new AdmissionSteps(context, store, kinds, access);
    aggregator = new Aggregator(context, kinds);
    openShift = new OpenShiftParts(Repositories.NONE, access.authorizer());
    fellowship =
        etcd == null
            ? null
            : new Fellowship(config.etcd().orElseThrow().name(), etcd, context, unguarded);
  }

  /// Before the start: has the API's port also answer by a route from outside this module.
  public void addRoute(Route route) {
    otherRoutes.add(route);
  }

  /// Before the start: gives image streams the registry that they show.
  public void useRepositories(Repositories repositories) {
    openShift = new OpenShiftParts(repositories, access.authorizer());
  }

  /// Before the start: adds a controller from outside this module to those that only the leader
  /// runs. It is made anew for each term, and must write through the client that it is given.
  public void addController(Function<ServerContext, Component> controller) {
    otherControllers.add(controller);
  }

  /// The other servers, and this one's place among them. A server on SQLite has none.
  public Optional<Fellowship> fellowship() {
    return Optional.ofNullable(fellowship);
  }

  /// Before the start: returns whether the store can be opened, as soon as it can or the time is
  /// up. On etcd that takes a majority of the servers. The start itself waits for as long as it
  /// takes.
  public boolean awaitStore(Duration patience) {
    if (etcd != null && !etcdStarted) {
      etcdStarted = true;
      parts.start(etcd);
    }
    return etcd == null || etcd.awaitMajority(patience);
  }

  /// Between [#awaitStore] and the start: fills a store that is new.
  public void restore(Dump dump) {
    store.restore(dump);
  }

  /// Once started: everything in the store, as it is on disk.
  public Dump dump() {
    return store.dump();
  }

  /// A client in this process. The agent names it in `managedFields`.
  public Client client(User user, String agent) {
    return api.client(user, agent);
  }

  public CertificateAuthority authority() {
    return context.authority();
  }

  /// Once started: what has been issued.
  public Registrar credentials() {
    return access.registrar();
  }

  public AuditLog audit() {
    return audit;
  }

  /// Sets the life of the certificates that renew themselves. Those that would outlast it are due.
  public void certifyFor(Duration life) {
    authority().certifyFor(life);
    aggregator.authority().certifyFor(life);
    if (etcd != null) {
      etcd.authority().certifyFor(life);
    }
  }

  /// Once started: the keys that can be rotated.
  public List<RotatingKey> keys() {
    return List.of(access.tokenKey(), new SecretsKey(secretKeys.get(), fellowship()));
  }

  /// The API's port, once started.
  public int port() {
    return port;
  }

  @Override
  public void start() {
    startApi();
    parts.start(workers);
    if (fellowship == null) {
      soleLeader = parts.start(new Leading(api, false, List.of(address)));
    } else {
      fellowship
          .parts((lease, live) -> new Leading(api.fencedBy(lease), true, live))
          .forEach(parts::start);
    }
  }

  /// The controllers and the scheduler, which run on one server at a time.
  private final class Leading implements Election.Work {
    private final Lifecycle running = new Lifecycle();
    private final Api acting;
    private final Informers informers;
    private final List<IpAddress> servers;
    private volatile @Nullable Controllers controllers;

    /// A term that may end has informers of its own, whose handlers end with it. Their first lists
    /// also show all that the last leader did.
    Leading(Api acting, boolean mayEnd, List<IpAddress> servers) {
      this.acting = acting;
      this.informers =
          mayEnd ? running.start(new Informers(context.client())) : context.informers();
      this.servers = servers;
    }

    @Override
    public void start() {
      ServerContext manager = contextFor("kube-controller-manager");
      access.controllers(contextFor("kube-apiserver")).forEach(running::start);
      aggregator.controllers(contextFor("kube-apiserver")).forEach(running::start);
      controllers =
          running.start(
              new Controllers(manager, new CollectableKinds(kinds), aggregator::get, servers));
      admission.controllers(manager).forEach(running::start);
      openShift.controllers(contextFor("openshift-controller-manager")).forEach(running::start);
      User builder = User.of(BuildPods.CONTROLLER, User.MASTERS);
      running.start(
          new BuildController(manager.withClient(acting.client(builder, "build-controller"))));
      running.start(new Scheduler(contextFor("kube-scheduler")));
      otherControllers.forEach(controller -> running.start(controller.apply(manager)));

      if (fellowship != null) {
        running.start(fellowship.memberKeeper(manager));
      }
    }

    /// What a part that acts on the running API gets: a name of its own, and the port in use.
    private ServerContext contextFor(String agent) {
      return context
          .withClient(acting.client(User.API_SERVER, agent))
          .withInformers(informers)
          .withPort(port);
    }

    @Override
    public void serversAre(List<IpAddress> live) {
      requireNonNull(controllers).moveApi(live);
    }

    @Override
    public void close() {
      running.close();
    }
  }

  /// Once started: makes the API's certificate and endpoints those of a machine with this address
  /// and these further names. It also replaces a certificate that is due, so call it now and then.
  public void moveTo(IpAddress now, List<String> otherNames) {
    requireNonNull(apiPort).serveAs(now, otherNames);
    if (fellowship != null) {
      fellowship.moveTo(now, otherNames);
    }
    if (!now.equals(address)) {
      address = now;
      if (soleLeader != null) {
        soleLeader.serversAre(List.of(now));
      }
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
    return new JoinTokens(context).issue(hosts, port, life);
  }

  /// The same, for machines that are to be servers.
  public JoinToken serverToken(List<String> hosts, Duration life) {
    if (etcd == null) {
      throw ServerEnrolment.needsEtcd();
    }
    return new JoinTokens(context).issueForServers(hosts, port, life);
  }

  /// Starts the API with no controller or scheduler acting on it, as a test of the API wants it.
  void startApi() {
    while (!awaitStore(Duration.ofMinutes(1))) {
      LOG.warn("waiting for a majority of the servers");
    }
    parts.start(store);
    NodeAgents agents = parts.own(new NodeAgents(context, () -> port));
    Streams streams = parts.own(new Streams(context, agents));
    kinds.add(BuiltInKinds.all(context, streams));
    kinds.add(access.kinds());
    kinds.add(openShift.kinds(context, streams));
    kinds.add(List.of(new ApiServiceRules(), new DefinitionRules()));
    Summaries usage = parts.own(new Summaries(context.timers(), agents::open));
    kinds.add(List.of(new NodeMetricsRules(context, usage), new PodMetricsRules(context, usage)));
    api.guard(new Guards(access.authorizer(), admission.all(webhooks)));
    OpenCalls openCalls = access.openCalls();
    parts.start(context.informers()).awaitSynced();
    parts.start(new CustomKinds(context, kinds, webhooks));
    DefaultRoles.ensure(context.client());
    Supplier<String> address = () -> this.address + ":" + port;
    Traffic traffic = new Traffic(new Throttle(), new RequestCounts(), audit);
    List<Route> routes =
        List.of(
            parts.start(aggregator),
            openShift.questions(),
            new ResourceRoute(api, context.timers()),
            new DiscoveryRoute(kinds, aggregator::groups, address, context.client()),
            access.openIdRoute(address),
            new OpenApiRoute(new OpenApi(kinds::all, aggregator::openApiDocuments)),
            new MetricsRoute(traffic, kinds, store, context.timers()),
            new StoreRoute(fellowship()),
            new HealthRoute(List.of(new HealthRoute.Check("store", store::barrier))));
    ApiHandler handler =
        new ApiHandler(
            api,
            access.authenticator(),
            openCalls,
            traffic,
            Stream.concat(routes.stream(), otherRoutes.stream()).toList());
    ApiPort opened = parts.start(new ApiPort(context, names -> joinDoor(names, handler)));
    apiPort = opened;
    port = opened.port();
  }

  private JoinDoor joinDoor(Supplier<List<String>> names, ApiHandler handler) {
    Enrolment nodes =
        new Enrolment(
            context,
            user -> client(user, "kubelet"),
            names,
            () -> fellowship().map(Fellowship::addresses).orElse(Map.of()));
    return new JoinDoor(
        nodes,
        new ServerEnrolment(context, nodes, Optional.ofNullable(etcd).map(Etcd::members)),
        api::catchUp,
        audit,
        handler);
  }

  ServerContext context() {
    return context;
  }

  Kinds kinds() {
    return kinds;
  }

  @Override
  public void close() {
    parts.close();
  }
}
