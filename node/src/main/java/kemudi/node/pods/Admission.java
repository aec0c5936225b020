package kemudi.node.pods;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.model.workload.NodeSelection;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.Taints;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Unsupported;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Reclaim;
import kemudi.node.pods.plan.Waiting;
import kemudi.node.pods.pressure.Evictions;

/// Shares out the node: turns away a pod that names it but does not fit, as one that skipped the
/// scheduler may, and decides whether a pod may grow.
final class Admission {
  private static final Set<String> EVERY_ADDRESS = Set.of("", "0.0.0.0");

  private final NodeContext context;
  private final Informer<Pod> pods;
  private final Map<String, Quantity> allocatable;
  private final Supplier<Set<String>> pressures;

  /// By uid, the pods that have room here, with the resources that they are granted.
  private final Map<String, Pod> admitted = new HashMap<>();

  /// `pressures` gives the node's conditions of that kind which hold, such as `DiskPressure`.
  Admission(
      NodeContext context, Map<String, Quantity> allocatable, Supplier<Set<String>> pressures) {
    this.context = context;
    this.pods = context.pods();
    this.allocatable = allocatable;
    this.pressures = pressures;
  }

  Optional<Waiting> judge(Pod pod) {
    return Unsupported.rejection(pod)
        .or(() -> pressure(pod))
        .or(() -> mismatch(pod))
        .or(() -> reserve(pod))
        .map(why -> new Waiting(why.reason(), "Pod was rejected: " + why.message()));
  }

  private boolean isStatic(Pod pod) {
    return context.podOverlay().pinned(pod.key()).isPresent();
  }

  private Optional<Waiting> pressure(Pod pod) {
    Set<String> conditions = pressures.get();
    boolean bearsLowMemory =
        !Demands.qosClass(pod).equals("BestEffort")
            || Taints.toleration(
                    pod.spec(), Taints.of("node.kubernetes.io/memory-pressure", Taints.NO_SCHEDULE))
                .isPresent();
    if (conditions.isEmpty()
        || Evictions.isCritical(context, pod)
        || (bearsLowMemory && conditions.equals(Set.of("MemoryPressure")))) {
      return Optional.empty();
    }
    return Optional.of(
        new Waiting(
            Reclaim.Eviction.REASON,
            "The node had condition: [" + String.join(" ", new TreeSet<>(conditions)) + "]. "));
  }

  /// The server has the last word, because our copy of the Node may lag behind the scheduler's.
  private Optional<Waiting> mismatch(Pod pod) {
    if (mismatch(pod, knownNode()).isEmpty()) {
      return Optional.empty();
    }
    return context
        .client()
        .find(Node.TYPE, ObjectKey.cluster(context.name()))
        .flatMap(node -> mismatch(pod, node));
  }

  private Node knownNode() {
    ObjectKey key = ObjectKey.cluster(context.name());
    return context.informers().of(Node.TYPE).find(key).orElseGet(() -> Node.TYPE.named(key));
  }

  private Optional<Waiting> mismatch(Pod pod, Node node) {
    if (!NodeSelection.accepts(pod.spec(), node)) {
      return Optional.of(
          predicate("NodeAffinity", "node(s) didn't match Pod's node affinity/selector"));
    }
    return node.spec().taints().stream()
        .filter(
            taint ->
                taint.effect().equals(Taints.NO_EXECUTE)
                    && !isStatic(pod)
                    && Taints.toleration(pod.spec(), taint).isEmpty())
        .findFirst()
        .map(_ -> predicate("TaintToleration", "node(s) had taints that the pod didn't tolerate"));
  }

  private static Waiting predicate(String name, String why) {
    return new Waiting(name, "Predicate " + name + " failed: " + why);
  }

  private synchronized Optional<Waiting> reserve(Pod pod) {
    List<Pod> others = others(pod);
    Map<String, Quantity> capacity =
        new TreeMap<>(knownNode().status().allocatable()); // with extended resources
    capacity.putAll(allocatable);
    Optional<Waiting> rejection =
        Stream.concat(Stream.of("pods"), capacity.keySet().stream())
            .flatMap(
                resource ->
                    shortage(pod, others, resource, Demands.amount(capacity, resource))
                        .map(why -> new Waiting("OutOf" + resource, why))
                        .stream())
            .findFirst()
            .or(() -> portClash(pod, others));
    if (rejection.isEmpty()) {
      hold(pod);
    }
    return rejection;
  }

  /// Never more than the scheduler counts, so that its choice is not turned away.
  private List<Pod> others(Pod pod) {
    return pods.list().stream()
        .filter(other -> !other.uid().equals(pod.uid()) && !PodFacts.isFinished(other))
        .filter(other -> admitted.containsKey(other.uid()) || other.status().startTime() != null)
        .map(other -> admitted.getOrDefault(other.uid(), other))
        .toList();
  }

  private static Optional<Waiting> portClash(Pod pod, List<Pod> others) {
    return PodFacts.ports(pod).stream()
        .filter(port -> port.hostPort() > 0)
        .filter(
            port ->
                others.stream()
                    .flatMap(other -> PodFacts.ports(other).stream())
                    .anyMatch(taken -> clash(port, taken)))
        .findFirst()
        .map(
            _ ->
                predicate(
                    "NodePorts", "node(s) didn't have free ports for the requested pod ports"));
  }

  private static boolean clash(ContainerPort one, ContainerPort other) {
    return one.hostPort() == other.hostPort()
        && one.protocol().equals(other.protocol())
        && (one.hostIP().equals(other.hostIP())
            || EVERY_ADDRESS.contains(one.hostIP())
            || EVERY_ADDRESS.contains(other.hostIP()));
  }

  /// Gives a pod the room that it now asks for, or says why not.
  synchronized Optional<Waiting> resize(Pod held, Pod asked) {
    List<String> growing =
        Stream.of("cpu", "memory")
            .filter(resource -> request(asked, resource).compareTo(request(held, resource)) > 0)
            .toList();
    for (String resource : growing) {
      Quantity capacity = Demands.amount(allocatable, resource);
      if (request(asked, resource).compareTo(capacity) > 0) {
        return Optional.of(
            new Waiting(
                "Infeasible",
                "Node didn't have enough capacity: %s, requested: %d, capacity: %d"
                    .formatted(
                        resource,
                        units(resource, request(asked, resource)),
                        units(resource, capacity))));
      }
    }
    Optional<Waiting> deferral =
        growing.stream()
            .flatMap(
                resource ->
                    shortage(asked, others(asked), resource, Demands.amount(allocatable, resource))
                        .stream())
            .findFirst()
            .map(why -> new Waiting("Deferred", why));
    if (deferral.isEmpty()) {
      hold(asked);
    }
    return deferral;
  }

  private static Optional<String> shortage(
      Pod pod, List<Pod> others, String resource, Quantity capacity) {
    Quantity wanted = request(pod, resource);
    if (wanted.signum() == 0) {
      return Optional.empty();
    }
    Quantity used =
        others.stream()
            .map(other -> request(other, resource))
            .reduce(Quantity.ZERO, Quantity::plus);
    return used.plus(wanted).compareTo(capacity) <= 0
        ? Optional.empty()
        : Optional.of(
            "Node didn't have enough resource: %s, requested: %d, used: %d, capacity: %d"
                .formatted(
                    resource,
                    units(resource, wanted),
                    units(resource, used),
                    units(resource, capacity)));
  }

  private static Quantity request(Pod pod, String resource) {
    return resource.equals("pods") ? Quantity.of(1) : Demands.request(pod, resource);
  }

  private static long units(String resource, Quantity amount) {
    return resource.equals("cpu") ? amount.millis() : amount.longValue();
  }

  /// Notes the room that a pod has.
  synchronized void hold(Pod pod) {
    admitted.put(pod.uid(), pod);
  }

  synchronized void forget(String podUid) {
    admitted.remove(podUid);
  }
}
