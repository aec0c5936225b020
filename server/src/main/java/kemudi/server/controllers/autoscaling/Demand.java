package kemudi.server.controllers.autoscaling;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.autoscaling.MetricValueStatus;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.value.Quantity;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;

/// Works out how many replicas one metric calls for.
///
/// @param pods those that the target's selector picks
record Demand(Metric metric, Scale scale, List<Pod> pods, Instant now) {
  private static final double TOLERANCE = 0.1;

  /// For so long after its start, a pod's CPU counts only from when it became ready.
  private static final Duration WARMING_UP = Duration.ofMinutes(5);

  /// A pod that has been unready since this soon after its start has never been ready.
  private static final Duration FIRST_READINESS = Duration.ofSeconds(30);

  sealed interface Outcome {}

  record Wanted(int replicas, MetricValueStatus current) implements Outcome {}

  record Unknown(String why) implements Outcome {}

  Outcome of(Reading reading) {
    return switch (reading) {
      case Reading.Failed(String why) -> new Unknown(why);
      case Reading.Total(long millis) -> ofTotal(millis);
      case Reading.PerPod(Map<String, Reading.Value> values) -> ofPods(values);
    };
  }

  private Outcome ofTotal(long millis) {
    Quantity each = metric.target().averageValue();
    if (each != null && !metric.target().type().equals("Value")) {
      int present = scale.status().replicas();
      double needed = (double) millis / each.millis();
      return new Wanted(
          isTolerable(needed / present) ? present : roundedUp(needed),
          MetricValueStatus.EMPTY.withAverageValue(
              Quantity.ofMillis(Math.ceilDiv(millis, Math.max(1, present)))));
    }
    double ratio = (double) millis / metric.target().valueOr(Quantity.ZERO).millis();
    if (!isTolerable(ratio) && pods.isEmpty()) {
      return new Unknown("no pods returned by selector while calculating replica count");
    }
    long ready =
        pods.stream()
            .filter(pod -> pod.status().phase().equals("Running") && PodFacts.isReady(pod))
            .count();
    return new Wanted(
        isTolerable(ratio) ? current() : roundedUp(ratio * ready),
        MetricValueStatus.EMPTY.withValue(Quantity.ofMillis(millis)));
  }

  /// The use of some pods, against the sum of their [#weight]s.
  private record Load(long millis, long weight, int pods) {
    Load plus(long moreMillis, long moreWeight) {
      return new Load(millis + moreMillis, weight + moreWeight, pods + 1);
    }
  }

  private Outcome ofPods(Map<String, Reading.Value> values) {
    Load load = new Load(0, 0, 0);
    List<Pod> unready = new ArrayList<>();
    List<Pod> missing = new ArrayList<>();
    for (Pod pod : pods) {
      if (pod.isDeleting() || pod.status().phase().equals("Failed")) {
        continue;
      }
      Optional<String> lack = lackOfRequest(pod);
      if (lack.isPresent()) {
        return new Unknown(lack.get());
      }
      Reading.Value value = values.get(pod.name());
      if (pod.status().phase().equals("Pending") || (value != null && isCold(pod, value))) {
        unready.add(pod);
      } else if (value == null) {
        missing.add(pod);
      } else {
        load = load.plus(value.millis(), weight(pod));
      }
    }
    if (load.pods() == 0) {
      return new Unknown("did not receive metrics for targeted pods (pods might be unready)");
    }
    if (load.weight() == 0) {
      return new Unknown("the pods request no " + metric.resource());
    }
    MetricValueStatus current =
        MetricValueStatus.EMPTY.withAverageValue(Quantity.ofMillis(load.millis() / load.pods()));
    return new Wanted(
        replicas(load, unready, missing),
        metric.isUtilization()
            ? current.withAverageUtilization(Math.clamp(level(load), 0, Integer.MAX_VALUE))
            : current);
  }

  /// Pods whose use is not known are taken to use whatever speaks against the change.
  private int replicas(Load measured, List<Pod> unready, List<Pod> missing) {
    double ratio = ratio(measured);
    Load assumed = measured;
    if (ratio > 1) {
      for (Pod pod : Stream.concat(unready.stream(), missing.stream()).toList()) {
        assumed = assumed.plus(0, weight(pod));
      }
    } else if (ratio < 1) {
      for (Pod pod : missing) {
        long full = metric.isUtilization() ? weight(pod) * Math.max(100, goal()) / 100 : goal();
        assumed = assumed.plus(full, weight(pod));
      }
    }
    double cautious = ratio(assumed);
    if (isTolerable(cautious) || (cautious > 1) != (ratio > 1)) {
      return current();
    }
    int wanted = roundedUp(cautious * assumed.pods());
    if (assumed.equals(measured)) {
      return wanted;
    }
    return cautious > 1 ? Math.max(wanted, current()) : Math.min(wanted, current());
  }

  private double ratio(Load load) {
    return (double) level(load) / goal();
  }

  /// In the unit of [#goal].
  private long level(Load load) {
    return (metric.isUtilization() ? 100 : 1) * load.millis() / load.weight();
  }

  /// A percentage of requests, or thousandths for each pod.
  private long goal() {
    return metric.isUtilization()
        ? metric.target().averageUtilizationOr(0)
        : metric.target().averageValueOr(Quantity.ZERO).millis();
  }

  /// A pod's request, where the target is a share of that. Otherwise all pods weigh the same.
  private long weight(Pod pod) {
    if (!metric.isUtilization()) {
      return 1;
    }
    return wholePodRequest(pod)
        .map(Quantity::millis)
        .orElseGet(
            () ->
                counted(pod)
                    .flatMap(each -> request(each).stream())
                    .mapToLong(Quantity::millis)
                    .sum());
  }

  private Optional<String> lackOfRequest(Pod pod) {
    return counted(pod)
        .filter(each -> metric.isUtilization() && wholePodRequest(pod).isEmpty())
        .filter(each -> request(each).isEmpty())
        .findFirst()
        .map(
            each ->
                "missing request for %s in container %s of Pod %s"
                    .formatted(metric.resource(), each.name(), pod.name()));
  }

  private Optional<Quantity> wholePodRequest(Pod pod) {
    return Optional.ofNullable(pod.spec().resourcesOrEmpty().requests().get(metric.resource()))
        .filter(_ -> metric.container().isEmpty());
  }

  private Optional<Quantity> request(Container container) {
    return Optional.ofNullable(container.resources().requests().get(metric.resource()));
  }

  private Stream<Container> counted(Pod pod) {
    return Stream.concat(
            pod.spec().containers().stream(),
            pod.spec().initContainers().stream().filter(PodFacts::isSidecar))
        .filter(each -> metric.container().isEmpty() || each.name().equals(metric.container()));
  }

  /// Whether a pod's CPU may be that of its start, which says nothing of the load on it.
  private boolean isCold(Pod pod, Reading.Value value) {
    if (!metric.resource().equals("cpu")) {
      return false;
    }
    Instant started = pod.status().startTime();
    Optional<Condition> ready = StatusConditions.find(pod, "Ready");
    if (started == null || ready.isEmpty()) {
      return true;
    }
    boolean unready = ready.get().status().equals("False");
    Instant changed = ready.get().lastTransitionTimeOr(started);
    return now.isBefore(started.plus(WARMING_UP))
        ? unready || value.since().isBefore(changed)
        : unready && changed.isBefore(started.plus(FIRST_READINESS));
  }

  private int current() {
    return scale.spec().replicas();
  }

  private static boolean isTolerable(double ratio) {
    return 1 - TOLERANCE <= ratio && ratio <= 1 + TOLERANCE;
  }

  private static int roundedUp(double replicas) {
    return (int) Math.ceil(replicas);
  }
}
