package kemudi.app.doctor.traffic;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.app.doctor.Doctor;
import kemudi.app.doctor.Target;
import kemudi.app.doctor.report.Diagnosis;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Words;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeAddress;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.discovery.EndpointSlice;
import kemudi.model.client.Call;
import kemudi.model.client.Client;
import kemudi.model.json.JsonObject;
import kemudi.model.json.JsonReader;
import kemudi.model.net.ClusterNetwork;
import kemudi.model.net.IpAddress;
import kemudi.model.probe.ConnectProbe;
import kemudi.model.probe.Dock;
import kemudi.model.probe.HeadProbe;
import kemudi.model.probe.LookupProbe;
import kemudi.model.probe.Outcome;
import kemudi.model.probe.Probe;
import kemudi.model.probe.ResolverProbe;
import kemudi.model.probe.RulesProbe;
import kemudi.model.probe.SocketsProbe;
import kemudi.model.probe.WayProbe;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.TestCluster;

/// A real server with two nodes whose agents are played by the test. They are healthy until a test
/// says otherwise, and every pod listens on 8080.
final class StagedCluster implements AutoCloseable {
  static final IpAddress DNS = IpAddress.parse("10.96.0.10");

  final TestCluster cluster = new TestCluster();
  List<Dock> sockets = List.of(new Dock(IpAddress.ANY, "TCP", 8080));
  Outcome calls = Outcome.ANSWERED;
  String search = "";
  Function<String, LookupProbe.Reply> outside =
      _ -> new LookupProbe.Reply(Outcome.ANSWERED, true, List.of());
  WayProbe.Way way =
      new WayProbe.Way(WayProbe.Carriage.DIRECT, "via the peer", "eth0", 1500, 1500, true, true);
  boolean translating = true;

  StagedCluster() {
    for (int number : List.of(1, 2)) {
      cluster.server.create(
          Node.TYPE,
          "{metadata: {name: n%d}, spec: {podCIDR: 10.244.%1$d.0/24}}".formatted(number));
      cluster.editStatus(
          Node.TYPE,
          "n" + number,
          node ->
              StatusConditions.set(
                  node.editStatus(
                      status ->
                          status.withAddresses(
                              List.of(
                                  NodeAddress.EMPTY
                                      .withType("InternalIP")
                                      .withAddress("192.0.2." + number)))),
                  StatusConditions.of("Ready", "True", "", ""),
                  cluster.server.timers().instant()));
    }
  }

  /// A ready pod on node n2.
  void pod(String name, String labels) {
    eventually(
        () ->
            cluster.server.create(
                Pod.TYPE,
                "{metadata: {name: %s, namespace: default, labels: {%s}}, spec: {nodeName: n2, containers: [{name: c, image: i, ports: [{name: http, containerPort: 8080}]}]}}"
                    .formatted(name, labels)));
    cluster.run(name);
  }

  /// Makes Service `web`, and waits for its endpoints if it has a selector.
  void service(String spec) {
    Service service =
        cluster.server.create(
            Service.TYPE, "{metadata: {name: web, namespace: default}, spec: {" + spec + "}}");
    if (!service.spec().selector().isEmpty()) {
      int pods = cluster.list(Pod.TYPE, Words.labels(service.spec().selector())).size();
      eventually(
          () ->
              assertThat(cluster.list(EndpointSlice.TYPE, "kubernetes.io/service-name=web"))
                  .flatMap(EndpointSlice::endpoints)
                  .hasSize(pods));
    }
  }

  /// The root causes, a minute from now. Nothing may be left unchecked.
  List<Finding> causes(String target, String from) {
    Instant later = cluster.server.timers().instant().plusSeconds(60);
    Diagnosis diagnosis =
        new Doctor(client(), InstantSource.fixed(later))
            .examine(Target.parse(target, "default").from(from, "default"));
    assertThat(diagnosis.doubts()).isEmpty();
    return diagnosis.causes();
  }

  Client client() {
    return (Client)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {Client.class},
            (_, method, arguments) -> {
              if (arguments != null
                  && arguments[0] instanceof Call call
                  && call.parameters().containsKey(Probe.NAME)) {
                return answer(
                    call.parameters().get(Probe.NAME),
                    JsonReader.readObject(call.parameters().get(Probe.ARGUMENTS)));
              }
              try {
                return method.invoke(cluster.client, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }

  private JsonObject answer(String probe, JsonObject arguments) {
    return switch (probe) {
      case ConnectProbe.CONNECT -> ConnectProbe.answer(calls);
      case SocketsProbe.SOCKETS -> SocketsProbe.answer(sockets);
      case WayProbe.WAY -> way.json();
      case HeadProbe.HEAD -> HeadProbe.answer(200);
      case LookupProbe.LOOKUP -> lookUp(LookupProbe.of(arguments).host()).json();
      case ResolverProbe.RESOLVER ->
          ResolverProbe.Resolver.parse(
                  "nameserver "
                      + DNS
                      + "\nsearch default.svc.cluster.local svc.cluster.local "
                      + search
                      + "\noptions ndots:5",
                  ClusterNetwork.DEFAULT)
              .json();
      case RulesProbe.RULES -> rules().json();
      default -> throw new AssertionError("no agent is staged for " + probe);
    };
  }

  private LookupProbe.Reply lookUp(String name) {
    return name.endsWith("cluster.local")
        ? new LookupProbe.Reply(
            Outcome.ANSWERED,
            true,
            cluster.list(Service.TYPE, "").stream()
                .filter(service -> name.equals(service.name() + ".default.svc.cluster.local"))
                .map(
                    service ->
                        IpAddress.tryParse(service.spec().clusterIP())
                            .orElse(IpAddress.parse("10.244.0.1")))
                .toList())
        : outside.apply(name);
  }

  private RulesProbe.Rules rules() {
    List<Dock> frontends =
        cluster.list(Service.TYPE, "").stream()
            .filter(_ -> translating)
            .flatMap(service -> Request.inside(service).stream())
            .flatMap(
                frontend ->
                    Stream.of(
                        frontend.dock(),
                        new Dock(
                            IpAddress.ANY,
                            frontend.port().protocol(),
                            Math.max(1, frontend.port().nodePort()))))
            .toList();
    return new RulesProbe.Rules(
        true,
        true,
        frontends,
        cluster.list(Pod.TYPE, "").stream()
            .flatMap(pod -> IpAddress.tryParse(pod.status().podIP()).stream())
            .toList(),
        List.of());
  }

  @Override
  public void close() {
    cluster.close();
  }
}
