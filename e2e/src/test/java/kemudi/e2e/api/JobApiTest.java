package kemudi.e2e.api;

import static kemudi.e2e.harness.Eventually.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import kemudi.e2e.harness.Clusters;
import kemudi.e2e.harness.Kubectl;
import kemudi.model.api.batch.Job;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Clusters.class)
class JobApiTest {
  private Kubectl kubectl;
  private Stage stage;

  @BeforeEach
  void enter(Kubectl own) {
    kubectl = own;
    stage = new Stage(own);
  }

  private static String spec(String restartPolicy, String fields) {
    return "spec: {template: {spec: {restartPolicy: %s, containers: [{name: c, image: v1}]}}, %s}"
        .formatted(restartPolicy, fields);
  }

  /// The pods of an indexed Job of three exit with the codes given, and `-` runs on.
  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          backoffLimitPerIndex: 0                      | 0 1 0 | Failed   | FailedIndexes            | 0,2/1
          backoffLimitPerIndex: 0, maxFailedIndexes: 0 | - 1 - | Failed   | MaxFailedIndexesExceeded | /1
          backoffLimitPerIndex: 5, podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [42]}}]} | 42 0 0 | Failed | FailedIndexes | 1,2/0
          podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [42]}}]} | 42 - - | Failed | PodFailurePolicy | /
          successPolicy: {rules: [{succeededCount: 3}]}     | 0 0 0 | Complete | SuccessPolicy | 0-2/
          successPolicy: {rules: [{succeededCount: 1}]}     | - 0 - | Complete | SuccessPolicy | 1/
          successPolicy: {rules: [{succeededIndexes: '2'}]} | 0 - 0 | Complete | SuccessPolicy | 0,2/
          """)
  void endsAsItsPoliciesSay(
      String policy, String codes, String end, String reason, String indexes) {
    stage.create(
        "batch/v1 Job",
        "a",
        spec("Never", "completionMode: Indexed, completions: 3, parallelism: 3, " + policy));
    List<String> pods = stage.awaitPods(3);
    String[] exits = codes.split(" ", -1);
    IntStream.range(0, 3)
        .filter(index -> !exits[index].equals("-"))
        .forEach(index -> stage.exit(pods.get(index), Integer.parseInt(exits[index])));
    stage.awaitReason("job/a", end, reason);
    assertThat(kubectl.field("job/a", "{.status.completedIndexes}/{.status.failedIndexes}"))
        .isEqualTo(indexes);
    assertThat(stage.pods()).isEmpty();
  }

  @Test
  void adoptsReleasesAndTakesItsPodsWithIt() {
    stage.create("batch/v1 Job", "a", spec("Never", ""));
    String pod = "pod/" + stage.awaitPods(1).getFirst();
    stage.patch("job/a", "spec: {parallelism: 2}");
    stage.patch(pod, "metadata: {ownerReferences: null}");
    stage.await(pod, "{.metadata.ownerReferences[*].name}", "a");
    stage.patch(pod, "metadata: {labels: null}");
    stage.await(pod, "{.metadata.ownerReferences}{.metadata.finalizers}", "");
    stage.awaitPods(2);
    kubectl.run("delete", "job/a");
    eventually(() -> assertThat(kubectl.run("get", "pods", "-o", "name")).isEqualTo(pod));
  }

  /// A last run long ago makes the next one due at once.
  @ParameterizedTest
  @CsvSource({"Allow, 2", "Replace, 1"})
  void aCronJobMakesUpForAMissedRunOnceItIsResumed(String policy, int jobs) {
    stage.create(
        "batch/v1 CronJob",
        "a",
        "spec: {schedule: '0 0 1 1 *', timeZone: UTC, suspend: true, concurrencyPolicy: %s, jobTemplate: {%s}}"
            .formatted(policy, spec("Never", "")));
    kubectl.run("create", "job", "earlier", "--from=cronjob/a");
    stage.patchStatus(
        "cronjob/a",
        "lastScheduleTime: '2020-01-01T00:00:00Z', active: [{namespace: %s, name: earlier, uid: '%s'}]"
            .formatted(kubectl.namespace(), kubectl.field("job/earlier", "{.metadata.uid}")));
    assertThat(kubectl.list(Job.TYPE, "")).hasSize(1);
    stage.patch("cronjob/a", "spec: {suspend: false}");
    eventually(
        () ->
            assertThat(kubectl.list(Job.TYPE, ""))
                .hasSize(jobs)
                .anyMatch(job -> job.name().startsWith("a-")));
  }
}
