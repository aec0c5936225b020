package kemudi.node.pods.plan;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.PodStatus;
import kemudi.model.object.ObjectKey;
import kemudi.model.value.Quantity;
import kemudi.node.pods.Manifests;
import kemudi.node.runtime.Instance;
import kemudi.node.runtime.Observed;
import kemudi.node.runtime.Sandbox;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PodPlannerTest {
  private static final Instant NOW = Instant.parse("2030-01-01T12:00:00Z");
  private static final String ONE = "containers: [{name: a}]";
  private static final String INIT =
      "initContainers: [{name: i}, {name: s, restartPolicy: Always}, {name: j}]\n" + ONE;

  /// A pod with a ready sandbox, to which a row adds what was observed.
  static final class Case {
    private final String name;
    private final List<Instance> instances = new ArrayList<>();
    private final Map<String, Health> health = new HashMap<>();
    private List<Sandbox> sandboxes = List.of(sandbox(0, true));
    private Pod pod;
    private String expected;

    Case(String name, String spec) {
      this.name = name;
      this.pod = Manifests.pod(spec);
    }

    private static Sandbox sandbox(int attempt, boolean ready) {
      return new Sandbox("box" + attempt, new ObjectKey("shop", "web"), attempt, ready, List.of());
    }

    Case sandboxes(boolean... ready) {
      sandboxes =
          IntStream.range(0, ready.length)
              .mapToObj(attempt -> sandbox(attempt, ready[attempt]))
              .toList();
      return this;
    }

    Case deleting() {
      pod =
          pod.editMetadata(
              metadata -> metadata.withDeletionTimestamp(NOW).withDeletionGracePeriodSeconds(9L));
      return this;
    }

    Case running(String container, Health found) {
      add(container, Instance.State.RUNNING, Optional.empty(), 0, 0);
      health.put(instances.getLast().id(), found);
      return this;
    }

    Case running(String container) {
      return running(container, Health.GOOD);
    }

    Case exited(String container, int code) {
      return crashed(container, code, 0, 0, 0);
    }

    Case crashed(String container, int code, int streak, int secondsAgo, int secondsRun) {
      return add(
          container,
          Instance.State.EXITED,
          Optional.of(new Instance.Exit(code, NOW.minusSeconds(secondsAgo), "", "")),
          streak,
          secondsAgo + secondsRun);
    }

    Case in(String container, Instance.State state) {
      return add(container, state, Optional.empty(), 0, 0);
    }

    private Case add(
        String container, Instance.State state, Optional<Instance.Exit> exit, int streak, int age) {
      int attempt = (int) instances.stream().filter(each -> each.name().equals(container)).count();
      instances.add(
          new Instance(
              container + attempt,
              "box0",
              container,
              attempt,
              state,
              Optional.of(NOW.minusSeconds(age)),
              exit,
              "app",
              "app",
              Map.of(Notes.IMAGE, "app", Notes.STREAK, "" + streak)));
      return this;
    }

    /// The phase, then the steps.
    Case gives(String outcome) {
      expected = outcome;
      return this;
    }

    @Override
    public String toString() {
      return name;
    }
  }

  static List<Case> cases() {
    String never = "\nrestartPolicy: Never";
    String onFailure = "\nrestartPolicy: OnFailure";
    Health hooking = new Health(false, false, false, Optional.empty());
    return List.of(
        new Case("a new pod gets a sandbox", ONE).sandboxes().gives("Pending: sandbox 0"),
        new Case("containers start together", "containers: [{name: a}, {name: b}]")
            .gives("Pending: start a0, start b0"),
        new Case("a running pod needs nothing", ONE).running("a").gives("Running: "),
        new Case("Always restarts a clean exit at once", ONE)
            .exited("a", 0)
            .gives("Running: start a1"),
        new Case("OnFailure leaves a clean exit", ONE + onFailure)
            .exited("a", 0)
            .gives("Succeeded: release box0"),
        new Case("OnFailure restarts a failure", ONE + onFailure)
            .exited("a", 1)
            .gives("Running: start a1"),
        new Case("Never fails", ONE + never).exited("a", 1).gives("Failed: release box0"),
        new Case("Never waits for the others", "containers: [{name: a}, {name: b}]" + never)
            .exited("a", 1)
            .running("b")
            .gives("Running: "),
        new Case("a second crash waits", ONE)
            .crashed("a", 1, 1, 9, 0)
            .gives("Running: wait 10 for a"),
        new Case("until its time", ONE).crashed("a", 1, 1, 10, 0).gives("Running: start a1"),
        new Case("the wait has a limit", ONE)
            .crashed("a", 1, 40, 0, 0)
            .gives("Running: wait 300 for a"),
        new Case("a long run resets it", ONE).crashed("a", 1, 5, 0, 601).gives("Running: start a1"),
        new Case("a clock set back does not prolong it", ONE)
            .crashed("a", 1, 1, -3600, 0)
            .gives("Running: start a1"),
        new Case("a new image ends it", "containers: [{name: a, image: fixed}]")
            .crashed("a", 1, 5, 0, 0)
            .gives("Running: start a1"),
        new Case("a new image replaces a run", "containers: [{name: a, image: new}]")
            .running("a")
            .gives("Running: stop a0 in 30"),
        new Case("old runs are removed", ONE)
            .exited("a", 1)
            .exited("a", 1)
            .running("a")
            .gives("Running: remove a0"),
        new Case("a half-made container is made again", ONE)
            .in("a", Instance.State.CREATED)
            .gives("Pending: remove a0, start a0"),
        new Case("a lost container is stopped first", ONE)
            .in("a", Instance.State.UNKNOWN)
            .gives("Running: stop a0 in 30"),
        new Case("init containers go first", INIT).gives("Pending: start i0"),
        new Case("one at a time", INIT).running("i").gives("Pending: "),
        new Case("a failed one is repeated", INIT).exited("i", 1).gives("Pending: start i1"),
        new Case("or with Never fails the pod", INIT + never)
            .exited("i", 1)
            .gives("Failed: release box0"),
        new Case("a sidecar must have started", INIT)
            .exited("i", 0)
            .running("s", Health.UNPROVEN)
            .gives("Pending: "),
        new Case("before the next begins", INIT)
            .exited("i", 0)
            .running("s")
            .gives("Pending: start j0"),
        new Case("then the main ones", INIT)
            .exited("i", 0)
            .running("s")
            .exited("j", 0)
            .gives("Pending: start a0"),
        new Case("a sidecar restarts even with Never", INIT + never)
            .exited("i", 0)
            .exited("s", 0)
            .exited("j", 0)
            .running("a")
            .gives("Running: start s1"),
        new Case("a postStart hook holds back the next", "containers: [{name: a}, {name: b}]")
            .running("a", hooking)
            .gives("Pending: "),
        new Case("deletion stops main containers first", INIT)
            .running("s")
            .running("a")
            .deleting()
            .gives("Running: stop a0 in 9"),
        new Case("then sidecars", INIT)
            .running("s")
            .exited("a", 0)
            .deleting()
            .gives("Running: stop s0 in 9"),
        new Case("then the sandbox", ONE).exited("a", 137).deleting().gives("Failed: release box0"),
        new Case("a dead sandbox is emptied", ONE)
            .sandboxes(false)
            .running("a")
            .gives("Running: stop a0 in 30"),
        new Case("and replaced", ONE)
            .sandboxes(false)
            .exited("a", 255)
            .gives("Running: release box0, sandbox 1"),
        new Case("but not with Never", INIT + never)
            .sandboxes(false)
            .exited("i", 0)
            .gives("Failed: release box0"),
        new Case("an empty old sandbox goes", ONE)
            .sandboxes(false, true)
            .gives("Pending: release box0, remove box0, start a0"),
        new Case("a debugger runs once", ONE + "\nephemeralContainers: [{name: d}, {name: e}]")
            .running("a")
            .exited("d", 1)
            .gives("Running: start e0"));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void plans(Case row) {
    Situation situation =
        new Situation(
            row.pod,
            new Observed(row.sandboxes, row.instances),
            row.health,
            Set.of(),
            NOW,
            Optional.empty(),
            Reclaim.NOTHING,
            Sizes.UNCHANGED,
            NOW);
    String phase =
        new Report(situation, Map.of(), Map.of(), "192.0.2.1", "fake://")
            .over(PodStatus.EMPTY)
            .phase();
    assertThat(
            phase
                + ": "
                + PodPlanner.plan(situation).stream()
                    .map(PodPlannerTest::describe)
                    .collect(joining(", ")))
        .isEqualTo(row.expected);
  }

  private static String describe(Step step) {
    return switch (step) {
      case Step.RunSandbox run -> "sandbox " + run.attempt();
      case Step.StopSandbox stop -> "release " + stop.id();
      case Step.RemoveSandbox remove -> "remove " + remove.id();
      case Step.Start start -> "start " + start.member().name() + start.attempt();
      case Step.BackOff wait -> "wait " + wait.delay().toSeconds() + " for " + wait.member().name();
      case Step.Stop stop -> "stop " + stop.instance().id() + " in " + stop.grace().toSeconds();
      case Step.Resize resize -> "resize " + resize.instance().id();
      case Step.Remove remove -> "remove " + remove.instance().id();
      case Step.LookAgain look -> "look at " + look.at();
    };
  }

  @Test
  void aPodRequestsItsPeak() {
    Pod pod =
        Manifests.pod(
            """
        overhead: {cpu: 10m}
        initContainers:
        - {name: s, restartPolicy: Always, resources: {requests: {cpu: 100m}}}
        - {name: i, resources: {requests: {cpu: 500m}}}
        containers: [{name: a, resources: {requests: {cpu: 200m}, limits: {cpu: "1"}}}]
        """);
    assertThat(Demands.request(pod, "cpu")).isEqualTo(Quantity.parse("610m"));
    assertThat(Demands.limit(pod, "cpu")).isEqualTo(Quantity.ZERO);
  }
}
