package kemudi.node.pods;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.Pod;
import kemudi.model.control.Informer;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.value.Quantity;
import kemudi.node.context.NodeContext;
import kemudi.node.pods.config.Unsupported;
import kemudi.node.pods.plan.Demands;
import kemudi.node.pods.plan.Situation;
import kemudi.node.pods.plan.Waiting;

/// Turns away a pod that names this node but does not fit, as one that skipped the scheduler may.
final class Admission {
  private final NodeContext context;
  private final Informer<Pod> pods;
  private final Map<String, Quantity> allocatable;
  private final Set<String> admitted = new HashSet<>();

  Admission(NodeContext context, Map<String, Quantity> allocatable) {
    this.context = context;
    this.pods = context.pods();
    this.allocatable = allocatable;
  }

  Optional<Waiting> judge(Pod pod) {
    return mismatch(pod)
        .or(() -> reserve(pod))
        .map(why -> new Waiting(why.reason(), "Pod was rejected: " + why.message()));
  }

  /// The server has the last word, because our copy of the Node may lag behind the scheduler's.
  private Optional<Waiting> mismatch(Pod pod) {
    Selector selector = Selector.of(pod.spec().nodeSelector());
    ObjectKey key = ObjectKey.cluster(context.name());
    if (selector.selectsEverything()) {
      return Optional.empty();
    }
    return context
        .informers()
        .of(Node.TYPE)
        .find(key)
        .filter(node -> selector.matches(node.labels()))
        .or(() -> context.client().find(Node.TYPE, key))
        .filter(node -> !selector.matches(node.labels()))
        .map(
            _ ->
                new Waiting(
                    "NodeAffinity",
                    "Predicate NodeAffinity failed: the node's labels do not match " + selector));
  }

  private synchronized Optional<Waiting> reserve(Pod pod) {
    // Counted as the scheduler counts, so that its choice is never turned away.
    List<Pod> others =
        pods.list().stream()
            .filter(
                other ->
                    !other.uid().equals(pod.uid()) && !Situation.isTerminal(other.status().phase()))
            .filter(other -> admitted.contains(other.uid()) || other.status().startTime() != null)
            .toList();
    Optional<Waiting> rejection =
        Unsupported.rejection(pod)
            .or(
                () ->
                    Stream.of("pods", "cpu", "memory")
                        .flatMap(resource -> shortage(pod, others, resource).stream())
                        .findFirst());
    if (rejection.isEmpty()) {
      admitted.add(pod.uid());
    }
    return rejection;
  }

  private Optional<Waiting> shortage(Pod pod, List<Pod> others, String resource) {
    ToLongFunction<Quantity> units =
        resource.equals("cpu") ? Quantity::millis : Quantity::longValue;
    Function<Pod, Quantity> request =
        each -> resource.equals("pods") ? Quantity.of(1) : Demands.request(each, resource);
    Quantity wanted = request.apply(pod);
    Quantity used = others.stream().map(request).reduce(Quantity.ZERO, Quantity::plus);
    Quantity capacity = Demands.amount(allocatable, resource);
    if (wanted.signum() == 0 || used.plus(wanted).compareTo(capacity) <= 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Waiting(
            "OutOf" + resource,
            "Node didn't have enough resource: %s, requested: %d, used: %d, capacity: %d"
                .formatted(
                    resource,
                    units.applyAsLong(wanted),
                    units.applyAsLong(used),
                    units.applyAsLong(capacity))));
  }

  synchronized void forget(String podUid) {
    admitted.remove(podUid);
  }
}
