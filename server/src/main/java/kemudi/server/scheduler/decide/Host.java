package kemudi.server.scheduler.decide;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.core.ContainerPort;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeStatus;
import kemudi.model.api.core.Taint;
import kemudi.model.workload.Taints;

/// A node with the pods on it, and their totals, so that a plain pod is placed without looking at
/// any other pod.
///
/// @param taints its own, and those that its conditions call for
/// @param opinionated the tenants that have affinity or anti-affinity to other pods
/// @param replicas how many tenants each controller has here
public record Host(
    Node node,
    List<Taint> taints,
    List<Tenant> tenants,
    Amounts allocatable,
    Amounts requested,
    Amounts weight,
    List<ContainerPort> hostPorts,
    List<Tenant> opinionated,
    Map<String, Integer> replicas) {

  public static Host of(Node node, Collection<Tenant> tenants) {
    Map<String, Integer> replicas = new HashMap<>();
    tenants.stream()
        .filter(tenant -> !tenant.controller().isEmpty() && !tenant.pod().isDeleting())
        .forEach(tenant -> replicas.merge(tenant.controller(), 1, Integer::sum));
    NodeStatus status = node.status();
    return new Host(
        node,
        Stream.concat(node.spec().taints().stream(), Taints.implied(node).stream()).toList(),
        List.copyOf(tenants),
        Amounts.of(status.allocatable().isEmpty() ? status.capacity() : status.allocatable()),
        Amounts.sum(tenants.stream().map(Tenant::requests)),
        Amounts.sum(tenants.stream().map(Tenant::weight)),
        tenants.stream().flatMap(tenant -> tenant.hostPorts().stream()).toList(),
        tenants.stream().filter(tenant -> !tenant.terms().isEmpty()).toList(),
        replicas);
  }

  public String name() {
    return node.name();
  }

  /// The nodes that share this one's value of a label, if it has the label.
  Optional<Domain> domain(String topologyKey) {
    return Optional.ofNullable(node.labels().get(topologyKey))
        .map(value -> new Domain(topologyKey, value));
  }
}
