package kemudi.server.controllers.jobs;

import static kemudi.server.controllers.TestCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.batch.JobStatus;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.workload.PodFacts;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.Samples;
import kemudi.server.controllers.TestCluster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class JobControllerTest {
  private final TestCluster cluster = new TestCluster();

  @AfterEach
  void stop() {
    cluster.close();
  }

  private static String spec(String more) {
    return "spec: {template: {spec: {restartPolicy: Never, containers: [{name: main, image: 'app:1'}]}}, "
        + more
        + "}";
  }

  private void create(String more) {
    cluster.client.create(Samples.object(Job.TYPE, "j", spec(more)));
  }

  private Job job() {
    return cluster.get(Job.TYPE, "j");
  }

  private List<Pod> active() {
    return cluster.list(Pod.TYPE, "").stream()
        .filter(PodFacts::isActive)
        .sorted(Comparator.comparing(Pod::name))
        .toList();
  }

  private List<Pod> awaitActive(int count) {
    eventually(() -> assertThat(active()).hasSize(count));
    return active();
  }

  private void exit(Pod pod, int code) {
    ContainerStatus ended =
        ContainerStatus.EMPTY
            .withName("main")
            .editState(
                state ->
                    state.editTerminated(
                        end ->
                            end.withExitCode(code)
                                .withFinishedAt(cluster.server.timers().instant())));
    cluster.editStatus(
        Pod.TYPE,
        pod.name(),
        each ->
            each.editStatus(
                status ->
                    status
                        .withPhase(code == 0 ? "Succeeded" : "Failed")
                        .withContainerStatuses(List.of(ended))));
  }

  private void awaitCondition(String type, String expected) {
    eventually(() -> assertThat(TestCluster.condition(job(), type)).isEqualTo(expected));
  }

  private Duration waitForReplacement() {
    return cluster.advanceUntil(Duration.ofSeconds(1), () -> assertThat(active()).hasSize(1));
  }

  @Test
  void runsToItsCompletionsAndIsDeletedAfterItsTime() {
    create("completions: 3, parallelism: 2, ttlSecondsAfterFinished: 60");
    awaitActive(2).forEach(pod -> exit(pod, 0));
    exit(awaitActive(1).getFirst(), 0);
    awaitCondition("Complete", "True CompletionsReached");
    assertThat(job().status().succeeded()).isEqualTo(3);
    assertThat(cluster.list(Pod.TYPE, "")).hasSize(3).noneMatch(JobPods::isTracked);
    assertThat(
            cluster.advanceUntil(
                Duration.ofSeconds(10), () -> assertThat(cluster.list(Job.TYPE, "")).isEmpty()))
        .isGreaterThanOrEqualTo(Duration.ofSeconds(60));
    assertThat(cluster.list(Pod.TYPE, "")).isEmpty();
  }

  @Test
  void backsOffAndThenGivesUp() {
    create("backoffLimit: 1");
    exit(awaitActive(1).getFirst(), 1);
    assertThat(waitForReplacement()).isGreaterThanOrEqualTo(Duration.ofSeconds(9));
    exit(active().getFirst(), 1);
    awaitCondition("Failed", "True BackoffLimitExceeded");
    assertThat(job().status().failed()).isEqualTo(2);
  }

  @Test
  void aFailurePolicyIgnoresOneCodeAndFailsOnAnother() {
    create(
        "backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onExitCodes: {operator: In, values: [3]}}, {action: FailJob, onExitCodes: {operator: NotIn, values: [1]}}]}");
    exit(awaitActive(1).getFirst(), 3);
    waitForReplacement();
    exit(active().getFirst(), 42);
    awaitCondition("Failed", "True PodFailurePolicy");
    assertThat(job().status().failed()).isEqualTo(1);
  }

  @Test
  void aFailurePolicyIgnoresADisruption() {
    create(
        "backoffLimit: 0, podFailurePolicy: {rules: [{action: Ignore, onPodConditions: [{type: DisruptionTarget}]}]}");
    Pod first = awaitActive(1).getFirst();
    cluster.editStatus(
        Pod.TYPE,
        first.name(),
        pod ->
            StatusConditions.set(
                pod,
                StatusConditions.of("DisruptionTarget", "True", "", ""),
                cluster.server.timers().instant()));
    exit(first, 137);
    waitForReplacement();
    exit(active().getFirst(), 0);
    awaitCondition("Complete", "True CompletionsReached");
    assertThat(job().status().failed()).isZero();
  }

  @Test
  void eachIndexHasItsOwnLimit() {
    create("completionMode: Indexed, completions: 3, parallelism: 3, backoffLimitPerIndex: 1");
    List<Pod> pods = awaitActive(3);
    assertThat(pods).extracting(pod -> pod.spec().hostname()).containsExactly("j-0", "j-1", "j-2");
    pods.forEach(pod -> exit(pod, JobPods.index(pod) == 1 ? 1 : 0));
    waitForReplacement();
    assertThat(JobPods.earlierFailures(active().getFirst())).isEqualTo(1);
    exit(active().getFirst(), 1);
    awaitCondition("Failed", "True FailedIndexes");
    assertThat(job().status())
        .extracting(JobStatus::completedIndexes, JobStatus::failedIndexes, JobStatus::failed)
        .containsExactly("0,2", "1", 2);
  }

  @Test
  void aSuccessPolicyEndsTheOtherPods() {
    create(
        "completionMode: Indexed, completions: 3, parallelism: 3, successPolicy: {rules: [{succeededIndexes: '0'}]}");
    exit(awaitActive(3).getFirst(), 0);
    awaitCondition("Complete", "True SuccessPolicy");
    assertThat(active()).isEmpty();
    assertThat(job().status().failed()).isZero();
  }

  @Test
  void suspendingCountsNoFailureAndRestartsTheDeadline() {
    create("parallelism: 2, activeDeadlineSeconds: 30");
    awaitActive(2);
    cluster.edit(Job.TYPE, "j", job -> job.editSpec(spec -> spec.withSuspend(true)));
    awaitActive(0);
    cluster.server.timers().advance(Duration.ofSeconds(40));
    cluster.edit(Job.TYPE, "j", job -> job.editSpec(spec -> spec.withSuspend(false)));
    awaitActive(2);
    assertThat(job().status().failed()).isZero();
    cluster.advanceUntil(
        Duration.ofSeconds(5),
        () ->
            assertThat(TestCluster.condition(job(), "Failed")).isEqualTo("True DeadlineExceeded"));
    assertThat(job().status().failed()).isEqualTo(2);
  }

  @Test
  void aDeletedPodCountsOnceAndAnOrphanLosesItsFinalizer() {
    create("");
    cluster.client.delete(awaitActive(1).getFirst());
    eventually(
        () ->
            assertThat(job().status())
                .extracting(JobStatus::failed, JobStatus::active)
                .containsExactly(1, 1));
    cluster.client.delete(job(), DeleteOptions.EMPTY.withPropagationPolicy("Orphan"));
    eventually(() -> assertThat(active()).hasSize(1).noneMatch(JobPods::isTracked));
  }

  @Test
  void aCronJobForbidsOverlapAndKeepsItsHistoryShort() {
    cluster.client.create(
        Samples.object(
            CronJob.TYPE,
            "c",
            "spec: {schedule: '* * * * *', concurrencyPolicy: Forbid, successfulJobsHistoryLimit: 0, jobTemplate: {"
                + spec("")
                + "}}"));
    cluster.advanceUntil(
        Duration.ofSeconds(20), () -> assertThat(cluster.events("JobAlreadyActive")).isNotEmpty());
    Pod first = awaitActive(1).getFirst();
    exit(first, 0);
    eventually(
        () -> assertThat(cluster.list(Job.TYPE, "")).hasSize(1).noneMatch(first::isControlledBy));
    assertThat(cluster.get(CronJob.TYPE, "c").status().lastSuccessfulTime()).isNotNull();
  }
}
