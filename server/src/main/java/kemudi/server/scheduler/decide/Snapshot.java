package kemudi.server.scheduler.decide;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.policy.PodDisruptionBudget;

/// The cluster as one decision sees it.
///
/// @param hosts sorted by name
/// @param nominees pods that wait for their victims to leave, by the name of the node
public record Snapshot(
    List<Host> hosts,
    Map<String, List<Tenant>> nominees,
    Function<String, Map<String, String>> namespaceLabels,
    Function<String, List<PodDisruptionBudget>> budgets,
    Storage storage) {

  /// The same with other pods on one node.
  Snapshot with(Host changed) {
    return withHosts(
        hosts.stream().map(host -> host.name().equals(changed.name()) ? changed : host).toList());
  }

  /// The cluster as it will be once the nominees that a pod must give way to have moved in.
  Snapshot withNomineesAheadOf(Tenant pod) {
    return withHosts(
        hosts.stream()
            .map(
                host -> {
                  List<Tenant> ahead =
                      nominees.getOrDefault(host.name(), List.of()).stream()
                          .filter(
                              nominee ->
                                  nominee.priority() >= pod.priority()
                                      && !nominee.uid().equals(pod.uid()))
                          .toList();
                  return ahead.isEmpty()
                      ? host
                      : Host.of(
                          host.node(),
                          Stream.concat(host.tenants().stream(), ahead.stream()).toList());
                })
            .toList());
  }

  private Snapshot withHosts(List<Host> others) {
    return new Snapshot(others, nominees, namespaceLabels, budgets, storage);
  }
}
