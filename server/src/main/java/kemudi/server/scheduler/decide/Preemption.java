package kemudi.server.scheduler.decide;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.policy.PodDisruptionBudget;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;

/// Looks for the node where removing the least makes room for a pod that fits nowhere.
final class Preemption {
  private static final Comparator<Tenant> MOST_IMPORTANT_FIRST =
      Comparator.comparingInt(Tenant::priority)
          .reversed()
          .thenComparing(tenant -> tenant.pod().metadata().creationTimestampOr(Instant.MAX))
          .thenComparing(Tenant::uid);

  /// A way to make room.
  ///
  /// @param violations how many of the victims a disruption budget would have kept
  private record Option(String node, List<Tenant> victims, long violations) {
    static final Comparator<Option> MILDEST_FIRST =
        Comparator.comparingLong(Option::violations)
            .thenComparingInt(
                option ->
                    option.victims.stream()
                        .mapToInt(Tenant::priority)
                        .max()
                        .orElse(Integer.MIN_VALUE))
            // Shifted above zero, so that one more victim is always worse.
            .thenComparingLong(
                option ->
                    option.victims.stream()
                        .mapToLong(victim -> (long) victim.priority() - Integer.MIN_VALUE + 1)
                        .sum());
  }

  private final List<Filter> filters;
  private final Tenant pod;
  private final Snapshot cluster;
  private final Map<String, List<PodDisruptionBudget>> budgets = new HashMap<>();

  Preemption(List<Filter> filters, Tenant pod, Snapshot cluster) {
    this.filters = filters;
    this.pod = pod;
    this.cluster = cluster;
  }

  /// `crowded` are the nodes that were refused only for the pods on them.
  Decision.Wait attempt(List<Host> crowded, String nominatedNode, String message) {
    if (pod.pod().spec().preemptionPolicyOr("").equals("Never")) {
      return new Decision.Wait(
          message + " preemption: not eligible due to preemptionPolicy=Never.", "", List.of());
    }
    if (crowded.stream()
        .anyMatch(
            host ->
                host.name().equals(nominatedNode)
                    && lesser(host).stream().anyMatch(victim -> victim.pod().isDeleting()))) {
      return new Decision.Wait(
          message + " preemption: not eligible due to a terminating pod on the nominated node.",
          nominatedNode,
          List.of());
    }
    List<String> reasons =
        new ArrayList<>(
            Collections.nCopies(
                cluster.hosts().size() - crowded.size(),
                "Preemption is not helpful for scheduling"));
    List<Option> options = new ArrayList<>();
    for (Host host : crowded) {
      List<Tenant> lesser = lesser(host);
      if (lesser.isEmpty()) {
        reasons.add("No preemption victims found for incoming pod");
      } else {
        refusalWithout(host, lesser)
            .ifPresentOrElse(
                refusal -> reasons.addAll(refusal.reasons()),
                () -> options.add(fewestVictims(host, lesser)));
      }
    }
    return options.stream()
        .min(Option.MILDEST_FIRST)
        .map(
            option ->
                new Decision.Wait(
                    message, option.node(), option.victims().stream().map(Tenant::pod).toList()))
        .orElseGet(
            () ->
                new Decision.Wait(
                    message + " preemption: " + Reasons.summary(cluster, reasons), "", List.of()));
  }

  private List<Tenant> lesser(Host host) {
    return host.tenants().stream()
        .filter(tenant -> tenant.priority() < pod.priority())
        .sorted(MOST_IMPORTANT_FIRST)
        .toList();
  }

  /// Starts from removing all, and spares each that can stay: first those that a budget guards, and
  /// last those that are leaving anyway.
  private Option fewestVictims(Host host, List<Tenant> lesser) {
    Set<String> guarded = guarded(lesser);
    List<Tenant> order =
        lesser.stream()
            .sorted(
                Comparator.comparing((Tenant tenant) -> tenant.pod().isDeleting())
                    .thenComparing(tenant -> !guarded.contains(tenant.uid())))
            .toList();
    List<Tenant> victims = order;
    for (Tenant spared : order) {
      List<Tenant> fewer =
          victims.stream().filter(victim -> !victim.uid().equals(spared.uid())).toList();
      if (refusalWithout(host, fewer).isEmpty()) {
        victims = fewer;
      }
    }
    return new Option(
        host.name(),
        victims,
        victims.stream().filter(victim -> guarded.contains(victim.uid())).count());
  }

  /// The uids of the pods whose removal, after that of those before them, would break a budget.
  private Set<String> guarded(List<Tenant> tenants) {
    Map<ObjectKey, Integer> spent = new HashMap<>();
    Set<String> guarded = new HashSet<>();
    for (Tenant tenant : tenants) {
      for (PodDisruptionBudget budget :
          budgets.computeIfAbsent(tenant.pod().namespace(), cluster.budgets())) {
        if (Selector.of(budget.spec().selector()).matches(tenant.pod().labels())
            && spent.merge(budget.key(), 1, Integer::sum) > budget.status().disruptionsAllowed()) {
          guarded.add(tenant.uid());
        }
      }
    }
    return guarded;
  }

  private Optional<Fit.Refusal> refusalWithout(Host host, List<Tenant> victims) {
    Set<String> gone = victims.stream().map(Tenant::uid).collect(Collectors.toSet());
    Host emptier =
        Host.of(
            host.node(),
            host.tenants().stream().filter(tenant -> !gone.contains(tenant.uid())).toList());
    return new Fit(filters, pod, cluster.with(emptier)).refusal(host.name());
  }
}
