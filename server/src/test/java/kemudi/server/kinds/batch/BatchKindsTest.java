package kemudi.server.kinds.batch;

import static kemudi.server.kinds.Variants.assertHas;
import static kemudi.server.kinds.Variants.blamed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.server.TestServer;
import kemudi.server.kinds.Variants;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BatchKindsTest {
  @AutoClose private static final TestServer SERVER = TestServer.api();
  private static final String SPEC =
      "spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: work}]}}}";
  private static final Variants<Job> JOBS = Variants.of(SERVER, Job.TYPE, SPEC);
  private static final Variants<CronJob> CRON_JOBS =
      Variants.of(SERVER, CronJob.TYPE, "spec: {schedule: '@daily', jobTemplate: {" + SPEC + "}}");

  @Test
  void aJobSelectsItsPodsByItsUid() {
    Job job = JOBS.create("spec: {template: {metadata: {labels: {app: a}}}}");
    assertHas(
        job.spec(),
        "{completions: 1, parallelism: 1, backoffLimit: 6, podReplacementPolicy: TerminatingOrFailed}");
    assertThat(job.spec().selectorOrEmpty().matchLabels())
        .isEqualTo(Map.of("batch.kubernetes.io/controller-uid", job.uid()));
    assertThat(job.labels())
        .hasSize(5)
        .containsEntry("job-name", job.name())
        .isEqualTo(job.spec().template().metadata().labels());
    assertThat(
            JOBS.create(
                    "{metadata: {labels: {app: a}}, spec: {template: {metadata: {labels: {app: a}}}}}")
                .labels())
        .containsOnlyKeys("app");
    assertThat(JOBS.row(job)).startsWith("Running 0/1 work work");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      template: {spec: {restartPolicy: null}} | template.spec.restartPolicy
      selector: {matchLabels: {a: b}} | selector template.metadata.labels
      manualSelector: true | selector template.metadata.labels
      backoffLimitPerIndex: 1, managedBy: me | backoffLimitPerIndex managedBy
      completionMode: Indexed, parallelism: 2 | completions
      completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: "0,2"}]} | -
      completionMode: Indexed, completions: 3, successPolicy: {rules: [{succeededIndexes: 1-3}]} | successPolicy.rules[0].succeededIndexes
      podFailurePolicy: {rules: [{action: FailJob, onExitCodes: {operator: In, values: [0]}}]} | podFailurePolicy.rules[0].onExitCodes.values[0]
      """)
  void blamesWhatIsWrongInAJob(String fields, String expected) {
    assertThat(blamed(() -> JOBS.dryRun("spec: {" + fields + "}")).replaceAll("(^| )spec\\.", "$1"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      {} | '' | spec: {parallelism: 2} | -
      {} | '' | spec: {completions: 2, template: {spec: {nodeSelector: {a: b}}}} | spec.completions spec.template
      {suspend: true} | '' | spec: {template: {spec: {nodeSelector: {a: b}}}} | -
      {completionMode: Indexed} | '' | spec: {completions: 2, parallelism: 2} | -
      {} | status | status: {conditions: [{type: Complete, status: "True"}]} | status.completionTime status.conditions status.startTime
      """)
  void guardsUpdatesOfAJob(String spec, String subresource, String change, String expected) {
    Job job = JOBS.create("spec: " + spec);
    assertThat(blamed(() -> JOBS.patch(job, subresource, change))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      spec: {timeZone: Asia/Jakarta} | -
      spec: {timeZone: "+07:00", concurrencyPolicy: Queue} | spec.concurrencyPolicy spec.timeZone
      spec: {schedule: "TZ=UTC 0 0 * * *"} | spec.schedule
      spec: {schedule: "0 0 * * 7"} | spec.schedule
      spec: {jobTemplate: {spec: {selector: {}}}} | spec.jobTemplate.spec.selector
      metadata: {name: a-name-of-fifty-three-characters-is-one-too-many-here} | metadata.name
      """)
  void blamesWhatIsWrongInACronJob(String change, String expected) {
    assertThat(blamed(() -> CRON_JOBS.dryRun(change))).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      */15 * * * * | UTC | 2026-03-06T10:15:00Z | 2026-03-06T10:30:00Z
      5/20 9-17 * * MON-fri | UTC | 2026-03-06T17:45:00Z | 2026-03-09T09:05:00Z
      0 0 13 * 1 | UTC | 2026-03-06T00:00:00Z | 2026-03-09T00:00:00Z
      0 0 29 feb ? | UTC | 2026-03-06T00:00:00Z | 2028-02-29T00:00:00Z
      0 0 30 2 * | UTC | 2026-03-06T00:00:00Z |
      @daily | Asia/Kathmandu | 2026-03-06T00:00:00Z | 2026-03-06T18:15:00Z
      30 2 * * * | Europe/Berlin | 2026-03-28T12:00:00Z | 2026-03-30T00:30:00Z
      @every 1h30m | UTC | 2026-03-06T00:00:07Z | 2026-03-06T01:30:07Z
      """)
  void findsTheNextTime(String schedule, String zone, Instant after, Instant next) {
    assertThat(CronSchedule.parse(schedule).next(after, CronSchedule.zone(zone).orElseThrow()))
        .isEqualTo(Optional.ofNullable(next));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "* * * *",
        "60 * * * *",
        "5-1 * * * *",
        "*/0 * * * *",
        "a * * * *",
        "1/2/3 * * * *",
        "@often",
        "@every 5"
      })
  void refusesAMalformedSchedule(String schedule) {
    assertThatThrownBy(() -> CronSchedule.parse(schedule))
        .isExactlyInstanceOf(IllegalArgumentException.class);
  }
}
