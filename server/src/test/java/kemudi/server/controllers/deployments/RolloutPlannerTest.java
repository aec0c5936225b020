package kemudi.server.controllers.deployments;

import static kemudi.server.controllers.Samples.deployment;
import static kemudi.server.controllers.Samples.withImage;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.value.IntOrString;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class RolloutPlannerTest {
  /// A Deployment whose plans are carried out on a list, with pods that the test readies.
  private static final class Simulation {
    Deployment deployment;
    final List<ReplicaSet> sets = new ArrayList<>();

    Simulation(int replicas, IntOrString surge, IntOrString unavailable) {
      deployment =
          deployment("web", replicas)
              .editSpec(
                  spec ->
                      spec.editStrategy(
                          strategy ->
                              strategy.editRollingUpdate(
                                  limits ->
                                      limits.withMaxSurge(surge).withMaxUnavailable(unavailable))));
    }

    Rollout rollout() {
      return Rollout.of(deployment, sets);
    }

    boolean step() {
      List<RolloutPlanner.Step> steps = RolloutPlanner.plan(rollout(), _ -> false);
      for (RolloutPlanner.Step step : steps) {
        switch (step) {
          case RolloutPlanner.Create(ReplicaSet set) -> sets.add(set);
          case RolloutPlanner.Update(ReplicaSet before, ReplicaSet after) ->
              sets.set(sets.indexOf(before), after);
          case RolloutPlanner.Prune(ReplicaSet set) -> sets.remove(set);
        }
      }
      return !steps.isEmpty();
    }

    List<Integer> settle(UnaryOperator<Deployment> change) {
      deployment = change.apply(deployment);
      assertThat(IntStream.range(0, 100).anyMatch(_ -> !step()))
          .as("planning comes to rest")
          .isTrue();
      return sets.stream().map(Rollout::size).toList();
    }

    /// Lets one ReplicaSet catch up with its spec, and readies up to this many more of its pods.
    void report(int index, int more) {
      ReplicaSet set = sets.get(index);
      int size = Rollout.size(set);
      sets.set(
          index,
          set.editStatus(
              status ->
                  status
                      .withReplicas(size)
                      .withAvailableReplicas(Math.min(size, status.availableReplicas() + more))));
    }
  }

  /// The sizes are those that Kubernetes 1.34 arrives at when no pod becomes ready.
  @Test
  void scalesInProportionInTheMiddleOfARollout() {
    Simulation web = new Simulation(10, IntOrString.of("25%"), IntOrString.of("25%"));
    assertThat(web.settle(same -> same)).containsExactly(10);
    assertThat(web.settle(each -> withImage(each, "app:2"))).containsExactly(8, 5);
    assertThat(web.settle(scaleTo(20))).containsExactly(15, 10);
    assertThat(web.settle(scaleTo(5))).containsExactly(4, 3);
    assertThat(web.settle(each -> withImage(each, "app:3"))).containsExactly(1, 3, 3);
    assertThat(web.settle(scaleTo(11))).containsExactly(2, 6, 6);
    assertThat(web.settle(scaleTo(0))).containsExactly(0, 0, 0);
  }

  @Property(tries = 200, seed = "7")
  void aRolloutEndsAndNeverLeavesItsLimits(
      @ForAll @IntRange(min = 1, max = 30) int replicas,
      @ForAll @IntRange(max = 100) int surge,
      @ForAll @IntRange(max = 100) int unavailable,
      @ForAll Random random) {
    Simulation web =
        new Simulation(replicas, IntOrString.of(surge + "%"), IntOrString.of(unavailable + "%"));
    web.step();
    web.report(0, replicas);
    web.deployment = withImage(web.deployment, "app:2");
    for (int round = 0; !RolloutStatus.isComplete(web.rollout()); round++) {
      assertThat(round).isLessThan(2000);
      web.step();
      Rollout rollout = web.rollout();
      assertThat(rollout.sum(Rollout::size)).isLessThanOrEqualTo(rollout.mostPods());
      assertThat(rollout.sum(Rollout::staying)).isGreaterThanOrEqualTo(rollout.fewestAvailable());
      web.report(random.nextInt(web.sets.size()), random.nextInt(4));
    }
  }

  @Test
  void aLongNameAndALongHistoryStayWithinTheirLimits() {
    Deployment named =
        deployment("web", 1).editMetadata(metadata -> metadata.withName("n".repeat(253)));
    ReplicaSet set = Revisions.next(Rollout.of(named, List.of()), 1);
    assertThat(set.name()).hasSize(253);

    ReplicaSet worn =
        set.editMetadata(
            metadata -> metadata.putInAnnotations(Revisions.HISTORY, "77,".repeat(666) + "78"));
    assertThat(
            Revisions.asLatest(new Rollout(named, Optional.of(worn), List.of(set)), worn)
                .annotations()
                .get(Revisions.HISTORY))
        .hasSizeLessThanOrEqualTo(2000)
        .startsWith("77,")
        .endsWith(",78,1");
  }

  private static UnaryOperator<Deployment> scaleTo(int replicas) {
    return deployment -> deployment.editSpec(spec -> spec.withReplicas(replicas));
  }
}
