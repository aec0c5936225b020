package kemudi.app.doctor.traffic;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import kemudi.app.doctor.nodes.ReadyCheck;
import kemudi.app.doctor.pods.PodWalk;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.Service;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.openshift.route.Route;
import kemudi.model.lifecycle.Problem;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// The walks of requests. Where one takes a `from`, that is the pod or node that calls; without it,
/// several nodes do.
public final class TrafficWalks {
  /// How many objects are walked at once, so that a large cluster's server is not flooded.
  private static final int AT_ONCE = 12;

  /// How many others each node tries its way to. Up to twice as many nodes, that is every pair.
  private static final int MOST_PEERS = 8;

  private TrafficWalks() {}

  public static List<Trail> ofService(Sight sight, ObjectKey key, Optional<Suspect> from) {
    return calling(sight, from, caller -> List.of(ServiceWalk.of(sight, key, caller)));
  }

  /// An Ingress or a Route.
  public static <T extends Resource<T>> List<Trail> ofSite(
      Sight sight, ResourceType<T> type, ObjectKey key, Optional<Suspect> from) {
    Suspect suspect = Suspect.of(type, key);
    return calling(
        sight,
        from,
        caller ->
            sight
                .find(type, key)
                .map(object -> new IngressWalk(sight, object, caller).whole())
                .orElseGet(
                    () ->
                        List.of(
                            ServiceWalk.stoppedAt(
                                suspect.toString(),
                                suspect.kind(),
                                TrafficCode.INGRESS_MISSING.at(
                                    suspect,
                                    "There is no %s %s in namespace %s."
                                        .formatted(type.kind(), key.name(), key.namespace()),
                                    "kubectl get " + suspect.kind() + " -A")))));
  }

  public static List<Trail> ofUrl(Sight sight, Url url, String namespace, Optional<Suspect> from) {
    String home = from.map(Suspect::namespace).filter(its -> !its.isEmpty()).orElse(namespace);
    return calling(sight, from, caller -> new UrlWalk(sight, url, home, caller).trails());
  }

  /// The network of each node, then every Service, Ingress and Route.
  public static List<Trail> ofCluster(Sight sight) {
    List<Supplier<List<Trail>>> walks = new ArrayList<>();
    sight.list(Node.TYPE, "").forEach(node -> walks.add(() -> ofNetwork(sight, node.name())));
    walks.addAll(walksIn(sight, ""));
    return run(walks);
  }

  /// Every Service, Ingress and Route of one namespace.
  public static List<Trail> ofNamespace(Sight sight, String namespace) {
    return run(walksIn(sight, namespace));
  }

  private static List<Supplier<List<Trail>>> walksIn(Sight sight, String namespace) {
    List<Supplier<List<Trail>>> walks = new ArrayList<>();
    sight.list(Service.TYPE, namespace).stream()
        .filter(service -> !service.isDeleting())
        .forEach(service -> walks.add(() -> List.of(ServiceWalk.of(inPassing(sight, service)))));
    Stream.<Resource<?>>concat(
            sight.list(Ingress.TYPE, namespace).stream(),
            sight.list(Route.TYPE, namespace).stream())
        .forEach(
            object -> walks.add(() -> new IngressWalk(sight, object, Optional.empty()).whole()));
    return walks;
  }

  private static List<Trail> run(List<Supplier<List<Trail>>> walks) {
    return walks.stream()
        .gather(Gatherers.mapConcurrent(AT_ONCE, Supplier::get))
        .flatMap(List::stream)
        .toList();
  }

  /// What all requests need of one node. Nothing for one that is not ready: its own walk says so.
  public static List<Trail> ofNetwork(Sight sight, String name) {
    List<String> all = sight.list(Node.TYPE, "").stream().map(Node::name).toList();
    return Caller.OnNode.ready(sight).stream()
        .filter(node -> node.node().equals(name))
        .map(
            node -> {
              List<Check> checks =
                  new ArrayList<>(
                      List.of(
                          new NodeRulesCheck(sight, node),
                          new ClusterDnsCheck(sight, node),
                          new UpstreamCheck(sight, name, Optional.empty())));
              for (int step = 1; step < all.size() && step <= MOST_PEERS; step++) {
                checks.add(
                    new WayCheck(sight, name, all.get((all.indexOf(name) + step) % all.size())));
              }
              return sight.walk("the network of node/" + name, checks);
            })
        .toList();
  }

  /// The hops of a Service, an Ingress or a Route that need no probe.
  public static Trail onPaper(Sight sight, Resource<?> object) {
    return sight.walk(
        Suspect.of(object).toString(),
        object instanceof Service service
            ? service.spec().type().equals("ExternalName")
                ? List.of()
                : List.of(new EndpointsCheck(inPassing(sight, service)))
            : List.of(new IngressCheck(sight, object)));
  }

  private static Request inPassing(Sight sight, Service service) {
    return new Request(
        sight, service, service.spec().ports(), Optional.empty(), new Request.Approach.InPassing());
  }

  private static List<Trail> calling(
      Sight sight, Optional<Suspect> from, Function<Optional<Caller>, List<Trail>> walk) {
    if (from.isEmpty()) {
      return walk.apply(Optional.empty());
    }
    Suspect named = from.get();
    ObjectKey key = new ObjectKey(named.namespace(), named.name());
    if (named.kind().equals("node")) {
      Optional<Caller> node =
          sight
              .find(Node.TYPE, key)
              .filter(it -> StatusConditions.isTrue(it, "Ready"))
              .flatMap(Caller.OnNode::of);
      return node.isPresent()
          ? walk.apply(node)
          : List.of(sight.walk(named.toString(), List.of(new ReadyCheck(sight, key.name()))));
    }
    Pod pod =
        sight
            .find(Pod.TYPE, key)
            .orElseThrow(
                () ->
                    new Problem(
                        "bad-target",
                        "There is no pod "
                            + key.name()
                            + " in namespace "
                            + key.namespace()
                            + " to call from",
                        "Name one in another namespace as --from pod/NAMESPACE/NAME."));
    if (!PodFacts.isFinished(pod) && !pod.status().podIP().isEmpty()) {
      return walk.apply(Optional.of(new Caller.InPod(pod)));
    }
    return List.of(
        PodWalk.of(sight, pod),
        ServiceWalk.stoppedAt(
            named.toString(),
            "caller",
            TrafficCode.CALLER_NOT_RUNNING.at(
                named,
                "Pod "
                    + pod.name()
                    + " is "
                    + pod.status().phase()
                    + " and has no network, so no call can start there.",
                "Give --from a pod that runs.")));
  }
}
