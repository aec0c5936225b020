package kemudi.server.controllers.ingress;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressLoadBalancerIngress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.api.openshift.route.RouteIngress;
import kemudi.model.api.openshift.route.RouteIngressCondition;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.ingress.DoorReport;
import kemudi.model.ingress.Hosts;
import kemudi.model.ingress.SiteMirror;
import kemudi.model.ingress.Source;
import kemudi.model.ingress.Verdict;
import kemudi.model.ingress.Verdict.Finding;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.net.IpAddress;
import kemudi.model.net.LoadBalancers;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.settings.Provider;
import kemudi.model.settings.Setting;
import kemudi.model.workload.NodeNews;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Tells each Ingress and Route what the front door makes of it, in its status and by Events.
public final class SiteStatus implements Component {
  private static final String ROUTER = "kemudi";
  private static final Source ALL = new Source("", ObjectKey.cluster(""));

  /// What the ready nodes say: the addresses of those that listen, and what ails any of them.
  private record Doors(List<IpAddress> addresses, List<Finding> troubles) {}

  private final SiteMirror mirror;
  private final Informer<Ingress> ingresses;
  private final Informer<Route> routes;
  private final Informer<Node> nodes;
  private final SeenWrites writes;
  private final EventRecorder events;
  private final Timers timers;
  private final WorkQueue<Source> queue;

  // The rest belongs to the queue's one worker.
  private final Map<Source, List<Finding>> told = new HashMap<>();

  /// The Ingresses whose status is ours to take back when they go to another controller.
  private final Set<ObjectKey> served = new HashSet<>();

  public SiteStatus(ServerContext context, SiteMirror mirror) {
    this.mirror = mirror;
    ingresses = context.informers().of(Ingress.TYPE);
    routes = context.informers().of(Route.TYPE);
    nodes = context.informers().of(Node.TYPE);
    writes = new SeenWrites(context);
    timers = context.timers();
    events = new EventRecorder(context.client(), timers, "ingress-controller", "");
    queue = new WorkQueue<>("ingress status", timers);
  }

  @Override
  public void start() {
    ingresses.onChange(ingress -> queue.add(Source.of(ingress)));
    routes.onChange(route -> queue.add(Source.of(route)));
    NodeNews.follow(nodes, () -> queue.add(ALL));
    mirror.onChange(() -> queue.add(ALL));
    mirror.informers().forEach(Informer::awaitSynced);
    nodes.awaitSynced();
    queue.serve(1, this::reconcile);
  }

  private Next reconcile(Source source) {
    if (source.equals(ALL)) {
      Stream.<Resource<?>>concat(ingresses.list().stream(), routes.list().stream())
          .map(Source::of)
          .forEach(queue::add);
      return Next.DONE;
    }
    Optional<Verdict> verdict = Optional.ofNullable(mirror.sites().verdicts().get(source));
    if (source.isRoute()) {
      routes
          .find(source.key())
          .ifPresentOrElse(route -> report(route, verdict), () -> told.remove(source));
    } else {
      ingresses
          .find(source.key())
          .ifPresentOrElse(
              ingress -> report(ingress, verdict),
              () -> {
                told.remove(source);
                served.remove(source.key());
              });
    }
    return Next.DONE;
  }

  private void report(Ingress ingress, Optional<Verdict> verdict) {
    if (verdict.isPresent()) {
      Doors doors = doors();
      served.add(ingress.key());
      tell(ingress, verdict.get().findings(), doors.troubles());
      write(ingress, verdict.get().refusal().isEmpty() ? doors.addresses() : List.of());
      return;
    }
    if (served.contains(ingress.key())) {
      write(ingress, List.of());
      served.remove(ingress.key());
    }
    // Some controllers go by the name of a class, with no IngressClass. Their status shows them.
    if (mirror.settings().get(Setting.INGRESS) == Provider.BUILT_IN
        && ingress.status().loadBalancer().ingress().isEmpty()) {
      tell(ingress, mirror.classes().missingFor(ingress).stream().toList(), List.of());
    }
  }

  private void write(Ingress ingress, List<IpAddress> addresses) {
    List<IngressLoadBalancerIngress> entrances =
        addresses.stream()
            .map(address -> IngressLoadBalancerIngress.EMPTY.withIp(address.toString()))
            .toList();
    if (!entrances.equals(ingress.status().loadBalancer().ingress())) {
      writes.updateStatus(
          ingress,
          ingress.editStatus(
              status -> status.editLoadBalancer(balancer -> balancer.withIngress(entrances))));
    }
  }

  private void report(Route route, Optional<Verdict> verdict) {
    List<RouteIngress> entries = new ArrayList<>(route.status().ingress());
    Optional<RouteIngress> before =
        entries.stream().filter(entry -> entry.routerName().equals(ROUTER)).findFirst();
    before.ifPresent(entries::remove);
    if (verdict.isPresent()) {
      tell(route, verdict.get().findings(), doors().troubles());
      entries.addFirst(entry(route, verdict.get(), before.orElse(RouteIngress.EMPTY)));
    }
    if (!Set.copyOf(entries).equals(Set.copyOf(route.status().ingress()))) {
      writes.updateStatus(route, route.editStatus(status -> status.withIngress(entries)));
    }
  }

  private RouteIngress entry(Route route, Verdict verdict, RouteIngress before) {
    String status = verdict.refusal().isEmpty() ? "True" : "False";
    Finding why = verdict.refusal().orElse(new Finding("", ""));
    Instant since =
        before.conditions().stream()
            .filter(condition -> condition.status().equals(status))
            .flatMap(condition -> Stream.ofNullable(condition.lastTransitionTime()))
            .findFirst()
            .orElseGet(timers::instant);
    return RouteIngress.EMPTY
        .withRouterName(ROUTER)
        .withHost(Hosts.of(route, mirror.settings().get(Setting.INGRESS_DOMAIN)))
        .withWildcardPolicy(route.spec().wildcardPolicy())
        .addToConditions(
            RouteIngressCondition.EMPTY
                .withType("Admitted")
                .withStatus(status)
                .withReason(why.reason())
                .withMessage(why.message())
                .withLastTransitionTime(since));
  }

  private void tell(Resource<?> object, List<Finding> own, List<Finding> ofNodes) {
    List<Finding> findings = Stream.concat(own.stream(), ofNodes.stream()).toList();
    List<Finding> known = requireNonNullElse(told.put(Source.of(object), findings), List.of());
    findings.stream()
        .filter(finding -> !known.contains(finding))
        .forEach(
            finding -> events.warning(object.reference(), finding.reason(), finding.message()));
  }

  private Doors doors() {
    Set<IpAddress> addresses = new TreeSet<>();
    List<Finding> troubles = new ArrayList<>();
    for (Node node : nodes.list()) {
      if (StatusConditions.isTrue(node, "Ready")) {
        DoorReport report = DoorReport.on(node);
        if (!report.ports().isEmpty()) {
          LoadBalancers.addressOf(node).ifPresent(addresses::add);
        }
        if (!report.trouble().isEmpty()) {
          troubles.add(
              new Finding("FrontDoorTrouble", "On node " + node.name() + ": " + report.trouble()));
        }
      }
    }
    return new Doors(List.copyOf(addresses), troubles);
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
