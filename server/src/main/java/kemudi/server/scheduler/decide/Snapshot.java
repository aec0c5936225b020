package kemudi.server.scheduler.decide;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.policy.PodDisruptionBudget;

/// The cluster as one decision sees it.
///
/// @param supposed hosts with other pods than they have in the roster, by name
/// @param nominees pods that wait for their victims to leave, by the name of the node
public record Snapshot(
    Roster roster,
    Map<String, Host> supposed,
    Map<String, List<Tenant>> nominees,
    Function<String, Map<String, String>> namespaceLabels,
    Function<String, List<PodDisruptionBudget>> budgets,
    Storage storage) {

  public Snapshot(
      List<Host> hosts,
      Map<String, List<Tenant>> nominees,
      Function<String, Map<String, String>> namespaceLabels,
      Function<String, List<PodDisruptionBudget>> budgets,
      Storage storage) {
    this(Roster.of(hosts), Map.of(), nominees, namespaceLabels, budgets, storage);
  }

  /// All of them, sorted by name. It is a view, which costs nothing until it is read.
  public List<Host> hosts() {
    List<Host> real = roster.hosts();
    return new AbstractList<>() {
      @Override
      public Host get(int index) {
        Host host = real.get(index);
        return supposed.isEmpty() ? host : supposed.getOrDefault(host.name(), host);
      }

      @Override
      public int size() {
        return real.size();
      }
    };
  }

  Optional<Host> host(String name) {
    return roster.find(name).map(real -> supposed.getOrDefault(name, real));
  }

  /// The hosts on which a pod has one of these marks, and perhaps a few more.
  List<Host> hostsWith(List<? extends Mark> marks) {
    Set<String> names = new HashSet<>(supposed.keySet());
    marks.forEach(mark -> names.addAll(roster.namesWith(mark)));
    return names.stream().flatMap(name -> host(name).stream()).toList();
  }

  /// The hosts on which there may be a pod with a label from each of these sets.
  List<Host> hostsWithEachOf(List<List<Mark.Labelled>> sets) {
    return sets.stream()
        .min(
            Comparator.comparingInt(
                labels -> labels.stream().mapToInt(label -> roster.namesWith(label).size()).sum()))
        .map(this::hostsWith)
        .orElseGet(this::hosts);
  }

  /// The hosts on which there may be a pod with affinity or anti-affinity to this one.
  List<Host> hostsMinding(Pod pod) {
    List<Mark> marks = new ArrayList<>(List.of(new Mark.MindingAny()));
    Mark.labelsOf(pod).forEach(label -> marks.add(new Mark.Minding(label)));
    return hostsWith(marks);
  }

  /// The same with other pods on one node.
  Snapshot with(Host changed) {
    return supposing(List.of(changed));
  }

  /// The cluster as it will be once the nominees that a pod must give way to have moved in.
  Snapshot withNomineesAheadOf(Tenant pod) {
    List<Host> fuller = new ArrayList<>();
    nominees.forEach(
        (node, waiting) -> {
          List<Tenant> ahead =
              waiting.stream()
                  .filter(
                      nominee ->
                          nominee.priority() >= pod.priority() && !nominee.uid().equals(pod.uid()))
                  .toList();
          host(node)
              .filter(_ -> !ahead.isEmpty())
              .ifPresent(
                  host ->
                      fuller.add(
                          Host.of(
                              host.node(),
                              Stream.concat(host.tenants().stream(), ahead.stream()).toList())));
        });
    return supposing(fuller);
  }

  private Snapshot supposing(List<Host> changed) {
    Map<String, Host> all = new HashMap<>(supposed);
    changed.forEach(host -> all.put(host.name(), host));
    return new Snapshot(roster, all, nominees, namespaceLabels, budgets, storage);
  }
}
