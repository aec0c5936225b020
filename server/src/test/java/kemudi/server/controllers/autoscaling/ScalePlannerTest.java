package kemudi.server.controllers.autoscaling;

import static kemudi.server.controllers.TestCluster.condition;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import kemudi.model.api.autoscaling.HorizontalPodAutoscaler;
import kemudi.model.api.autoscaling.MetricStatus;
import kemudi.model.api.autoscalingv1.Scale;
import kemudi.model.api.core.Pod;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.autoscaling.ScalePlanner.Evidence;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScalePlannerTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final Past LONG_AGO = Past.NONE.recommending(1, NOW.minusSeconds(3000));
  private static final String CPU =
      "{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}";

  private static HorizontalPodAutoscaler scaler(String metrics, String more) {
    return Samples.object(
        HorizontalPodAutoscaler.TYPE,
        "web",
        "spec: {minReplicas: 2, maxReplicas: 20, metrics: [%s], %s}".formatted(metrics, more));
  }

  private static Scale scale(int replicas) {
    return Scale.EMPTY
        .editSpec(spec -> spec.withReplicas(replicas))
        .editStatus(status -> status.withReplicas(replicas));
  }

  /// Each word is a pod that requests 100m: the millicores that it uses or `?`, and then its state.
  private static Evidence.Measured pods(String words) {
    List<Pod> pods = new ArrayList<>();
    Map<String, Reading.Value> values = new HashMap<>();
    for (String word : words.split(" +", -1)) {
      String[] parts = (word + ":").split(":", -1);
      Pod pod = pod("p" + pods.size(), parts[1]);
      pods.add(pod);
      if (!parts[0].equals("?")) {
        values.put(pod.name(), new Reading.Value(Long.parseLong(parts[0]), NOW.minusSeconds(15)));
      }
    }
    return new Evidence.Measured(pods, List.of(new Reading.PerPod(values)));
  }

  private static Pod pod(String name, String state) {
    Pod pod = Samples.pod(name, "web", state.equals("bare") ? "" : Samples.cpu("100m"));
    return switch (state) {
      case "starting" -> running(pod, 20, "False", 20);
      case "fresh" -> running(pod, 20, "True", 5);
      case "never" -> running(pod, 900, "False", 900);
      case "lapsed" -> running(pod, 900, "False", 60);
      case "Pending", "Failed" -> pod.editStatus(status -> status.withPhase(state));
      default -> running(pod, 900, "True", 890);
    };
  }

  private static Pod running(Pod pod, int age, String ready, int since) {
    return StatusConditions.set(
        pod.editStatus(status -> status.withPhase("Running").withStartTime(NOW.minusSeconds(age))),
        StatusConditions.of("Ready", ready, "", ""),
        NOW.minusSeconds(since));
  }

  private static int size(ScalePlan plan) {
    return plan.rescale()
        .map(ScalePlan.Rescale::replicas)
        .orElse(plan.scaler().status().currentReplicas());
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      grows by the ratio                   | 3  | 75 75 75                | 5  | ValidMetricFound
      shrinks by the ratio                 | 4  | 30 30 30 30             | 3  | ValidMetricFound
      tolerates a tenth                    | 3  | 55 55 55                | 3  | ValidMetricFound
      and no more                          | 3  | 56 56 56                | 4  | ValidMetricFound
      a silent pod is idle for growth      | 3  | 70 70 ?                 | 3  | ValidMetricFound
      but does not stop it                 | 3  | 150 150 ?               | 6  | ValidMetricFound
      a silent pod is busy for shrinking   | 4  | 5 5 5 ?                 | 3  | ValidMetricFound
      a starting pod's CPU is not load     | 3  | 50 50 900:starting      | 3  | ValidMetricFound
      nor is CPU from before readiness     | 3  | 50 50 900:fresh         | 3  | ValidMetricFound
      nor that of one never ready          | 3  | 50 50 900:never         | 3  | ValidMetricFound
      one that was ready counts            | 3  | 50 50 200:lapsed        | 6  | ValidMetricFound
      pending pods damp growth             | 4  | 90 90 ?:Pending ?:Pending | 4 | ValidMetricFound
      failed pods do not count             | 2  | 50 50 900:Failed        | 2  | ValidMetricFound
      no ready pod, no decision            | 2  | 9:starting ?            | 2  | FailedGetResourceMetric
      no request, no decision              | 2  | 900 900:bare            | 2  | FailedGetResourceMetric
      zero replicas switch it off          | 0  | 900                     | 0  | ScalingDisabled
      the minimum needs no metrics         | 1  | ?                       | 2  | ''
      nor does the maximum                 | 30 | ?                       | 20 | ''
      """)
  void followsCpu(String name, int current, String pods, int expected, String active) {
    ScalePlan plan = ScalePlanner.plan(scaler(CPU, ""), scale(current), pods(pods), LONG_AGO, NOW);
    assertThat(size(plan)).isEqualTo(expected);
    assertThat(condition(plan.scaler(), "ScalingActive").replaceFirst(".* ", "")).isEqualTo(active);
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      a value for each pod | {type: Pods, pods: {metric: {name: m}, target: {type: AverageValue, averageValue: 40m}}}                 |       | 5
      one container        | {type: ContainerResource, containerResource: {name: cpu, container: main, target: {averageUtilization: 30}}} |   | 6
      an object's value    | {type: Object, object: {metric: {name: m}, target: {type: Value, value: '10'}}}                          | 15000 | 5
      a total, shared out  | {type: External, external: {metric: {name: m}, target: {type: AverageValue, averageValue: '10'}}}        | 41000 | 5
      a tolerable total    | {type: External, external: {metric: {name: m}, target: {type: AverageValue, averageValue: '10'}}}        | 32000 | 3
      """)
  void followsOtherMetrics(String name, String metric, Long total, int expected) {
    Evidence.Measured pods = pods("60 60 60");
    Evidence evidence =
        total == null
            ? pods
            : new Evidence.Measured(pods.pods(), List.of(new Reading.Total(total)));
    assertThat(size(ScalePlanner.plan(scaler(metric, ""), scale(3), evidence, LONG_AGO, NOW)))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"100 100 100, 6, True ValidMetricFound", "1 1 1, 3, False FailedGetResourceMetric"})
  void aFailedMetricLetsItGrowButNotShrink(String use, int expected, String active) {
    Evidence.Measured pods = pods(use);
    Evidence evidence =
        new Evidence.Measured(
            pods.pods(), List.of(new Reading.Failed("away"), pods.readings().getFirst()));
    ScalePlan plan =
        ScalePlanner.plan(scaler(CPU + "," + CPU, ""), scale(3), evidence, LONG_AGO, NOW);
    assertThat(size(plan)).isEqualTo(expected);
    assertThat(condition(plan.scaler(), "ScalingActive")).isEqualTo(active);
    assertThat(plan.scaler().status().currentMetrics())
        .extracting(MetricStatus::type)
        .containsExactly("", "Resource");
  }

  /// The target has 8 replicas. Thirty seconds ago `earlier` were recommended, and it changed by
  /// `change`.
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      at most doubles         | 99 | 8  | 0  | 16 | ScaleUpLimit       | ReadyForNewScale    |
      waits to shrink         | 3  | 7  | 0  | 7  | DesiredWithinRange | ScaleDownStabilized |
      keeps its minimum       | 1  | 1  | 0  | 2  | TooFewReplicas     | ReadyForNewScale    |
      keeps its maximum       | 99 | 8  | 0  | 20 | TooManyReplicas    | ReadyForNewScale    | scaleUp: {policies: [{type: Pods, value: 50, periodSeconds: 15}]}
      a window for growth     | 15 | 9  | 0  | 9  | DesiredWithinRange | ScaleUpStabilized   | scaleUp: {stabilizationWindowSeconds: 60, policies: [{type: Pods, value: 9, periodSeconds: 15}]}
      a short window is over  | 3  | 8  | 0  | 3  | DesiredWithinRange | ReadyForNewScale    | scaleDown: {stabilizationWindowSeconds: 20, policies: [{type: Percent, value: 100, periodSeconds: 15}]}
      the freer policy        | 19 | 8  | 0  | 12 | ScaleUpLimit       | ReadyForNewScale    | scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 60}, {type: Percent, value: 50, periodSeconds: 60}]}
      the stricter policy     | 19 | 8  | 0  | 9  | ScaleUpLimit       | ReadyForNewScale    | scaleUp: {selectPolicy: Min, policies: [{type: Pods, value: 1, periodSeconds: 60}, {type: Percent, value: 50, periodSeconds: 60}]}
      growth already used     | 19 | 8  | 2  | 9  | ScaleUpLimit       | ReadyForNewScale    | scaleUp: {policies: [{type: Percent, value: 50, periodSeconds: 60}]}
      shrinking already used  | 2  | 2  | -2 | 7  | ScaleDownLimit     | ReadyForNewScale    | scaleDown: {policies: [{type: Percent, value: 25, periodSeconds: 60}]}
      shrinking switched off  | 2  | 2  | 0  | 8  | ScaleDownLimit     | ReadyForNewScale    | scaleDown: {selectPolicy: Disabled}
      """)
  void isPaced(
      String name,
      int wanted,
      int earlier,
      int change,
      int expected,
      String limit,
      String able,
      String behavior) {
    Instant then = NOW.minusSeconds(30);
    ScalePlan plan =
        ScalePlanner.plan(
            scaler(
                "{type: External, external: {target: {type: AverageValue, averageValue: 1m}}}",
                behavior == null ? "" : "behavior: {" + behavior + "}"),
            scale(8),
            new Evidence.Measured(List.of(), List.of(new Reading.Total(wanted))),
            Past.NONE.recommending(earlier, then).changedBy(change, then),
            NOW);
    assertThat(size(plan)).isEqualTo(expected);
    assertThat(condition(plan.scaler(), "ScalingLimited")).endsWith(" " + limit);
    assertThat(condition(plan.scaler(), "AbleToScale")).isEqualTo("True " + able);
  }

  @Test
  void shrinksOnlyAWholeWindowAfterARestart() {
    Evidence idle = pods("1 1 1 1");
    ScalePlan first = ScalePlanner.plan(scaler(CPU, ""), scale(4), idle, Past.NONE, NOW);
    assertThat(first.rescale()).isEmpty();
    assertThat(
            ScalePlanner.plan(first.scaler(), scale(4), idle, first.past(), NOW.plusSeconds(301))
                .rescale())
        .contains(new ScalePlan.Rescale(2, "All metrics below target"));
  }
}
