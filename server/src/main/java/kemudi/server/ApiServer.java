package kemudi.server;

import io.vertx.core.Vertx;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import kemudi.model.client.Client;
import kemudi.model.control.Informers;
import kemudi.model.control.OpenCalls;
import kemudi.model.http.HttpListener;
import kemudi.model.image.Repositories;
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
import kemudi.server.join.ServerEnrolment;
import kemudi.server.kinds.BuiltInKinds;
import kemudi.server.kinds.apiextensions.DefinitionRules;
import kemudi.server.kinds.apiregistration.ApiServiceRules;
import kemudi.server.metrics.NodeMetricsRules;
import kemudi.server.metrics.PodMetricsRules;
import kemudi.server.metrics.Summaries;
import kemudi.server.openapi.OpenApi;
import kemudi.server.store.DurableStore;
import kemudi.server.streams.NodeAgents;
import kemudi.server.streams.Streams;
import kemudi.server.traffic.AuditLog;
import kemudi.server.traffic.RequestCounts;
import kemudi.server.traffic.Throttle;
import kemudi.server.traffic.Traffic;
import kemudi.server.webhook.WebhookCaller;
import org.jspecify.annotations.Nullable;

/// The API on top of a store: its kinds, its guards, its routes and its port.
final class ApiServer implements Component {
  private final Lifecycle parts = new Lifecycle();
  private final Kinds kinds = new Kinds();
  private final Storage storage;
  private final Api api;
  private final ServerContext context;
  private final AccessControl access;
  private final AuditLog audit;
  private final Aggregator aggregator;
  private final WebhookCaller webhooks;
  private final AdmissionSteps admission;
  private final @Nullable Fellowship fellowship;
  private final Doors doors;
  private OpenShiftParts openShift;
  private volatile int port;
  private volatile IpAddress address;

  /// Opens the certificate authority in the data folder, or makes one there.
  ApiServer(ServerConfig config, Storage storage, Timers timers, Vertx vertx) {
    this.storage = storage;
    DurableStore store = storage.store();
    RandomGenerator random = new Random(new SecureRandom().nextLong());
    api = new Api(store, kinds, timers, random);
    Client client = api.client(User.API_SERVER, "kube-apiserver");
    CertificateAuthority authority = config.authority("pki/ca.pem", "kemudi-ca", timers);
    context =
        new ServerContext(config, authority, client, new Informers(client), timers, random, vertx);
    Client unguarded = new Api(store, kinds, timers, random).client(User.API_SERVER, "kemudi");
    access = new AccessControl(context, store, new Records(store, unguarded));
    doors = new Doors(context, access);
    audit = parts.own(new AuditLog(config.layout().logs(), timers));
    address = config.address();
    webhooks = parts.own(new WebhookCaller(context));
    admission = new AdmissionSteps(context, store, kinds, access);
    aggregator = new Aggregator(context, kinds);
    openShift = new OpenShiftParts(Repositories.NONE, access.authorizer());
    fellowship =
        storage
            .etcd()
            .map(
                etcd ->
                    new Fellowship(config.etcd().orElseThrow().name(), etcd, context, unguarded))
            .orElse(null);
  }

  Doors doors() {
    return doors;
  }

  void useRepositories(Repositories repositories) {
    openShift = new OpenShiftParts(repositories, access.authorizer());
  }

  /// The store must have started.
  @Override
  public void start() {
    DurableStore store = storage.store();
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
    if (context.config().embedded()) {
      DefaultRoles.seed(store, context.timers().instant());
    }
    parts.start(context.informers()).awaitSynced();
    parts.start(new CustomKinds(context, kinds, webhooks));
    if (!context.config().embedded()) {
      DefaultRoles.ensure(context.client());
    }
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
        new ApiHandler(api, access.authenticator(), openCalls, traffic, doors.after(routes));
    port = parts.start(doors.newPort(handler, this::joinDoor)).port();
  }

  private JoinDoor joinDoor(Supplier<List<String>> names, HttpListener.Handler handler) {
    Enrolment nodes =
        new Enrolment(
            context,
            user -> api.client(user, "kubelet"),
            names,
            () -> fellowship().map(Fellowship::addresses).orElse(Map.of()));
    return new JoinDoor(
        nodes,
        new ServerEnrolment(context, nodes, storage.etcd().map(Etcd::members)),
        api::catchUp,
        audit,
        handler);
  }

  /// Once started: takes a certificate for these names, and returns whether the address is new.
  boolean moveTo(IpAddress now, List<String> otherNames) {
    doors.port().serveAs(now, otherNames);
    if (fellowship != null) {
      fellowship.moveTo(now, otherNames);
    }
    boolean moved = !now.equals(address);
    address = now;
    return moved;
  }

  Optional<Fellowship> fellowship() {
    return Optional.ofNullable(fellowship);
  }

  Api api() {
    return api;
  }

  Kinds kinds() {
    return kinds;
  }

  ServerContext context() {
    return context;
  }

  AccessControl access() {
    return access;
  }

  AdmissionSteps admission() {
    return admission;
  }

  Aggregator aggregator() {
    return aggregator;
  }

  OpenShiftParts openShift() {
    return openShift;
  }

  AuditLog audit() {
    return audit;
  }

  IpAddress address() {
    return address;
  }

  int port() {
    return port;
  }

  @Override
  public void close() {
    parts.close();
  }
}
