package kemudi.server.controllers.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.control.Next;
import kemudi.server.controllers.Samples;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronPlannerTest {
  private static final Instant NOW = Instant.parse("2025-06-10T12:00:30Z");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      schedule: '* * * * *'                                | 2015-01-01T00:00:00Z | 2025-06-10T12:00:00Z
      schedule: '* * * * *'                                | 2025-06-10T12:00:00Z | none
      schedule: '* * * * *', suspend: true                 | 2025-06-01T00:00:00Z | none
      schedule: '0 3 * * *', timeZone: Asia/Jakarta        | 2025-06-01T00:00:00Z | 2025-06-10T03:00:00+07:00
      schedule: '0 3 * * *', startingDeadlineSeconds: 60   | 2025-06-01T00:00:00Z | none
      schedule: '0 * * * *', startingDeadlineSeconds: 60   | 2025-06-01T00:00:00Z | 2025-06-10T12:00:00Z
      schedule: '@every 90m'                               | 2025-06-10T08:10:00Z | 2025-06-10T11:10:00Z
      schedule: '0 0 30 2 *'                               | 2025-01-01T00:00:00Z | none
      """)
  void startsOnlyTheLatestRunThatIsDue(String spec, String last, String expected) {
    CronJob cron =
        Samples.object(
            CronJob.TYPE,
            "c",
            "spec: {%s}, status: {lastScheduleTime: '%s'}".formatted(spec, last));
    assertThat(
            CronPlanner.plan(cron, List.of(), NOW, ZoneOffset.UTC)
                .create()
                .map(
                    job -> job.annotations().get("batch.kubernetes.io/cronjob-scheduled-timestamp"))
                .orElse("none"))
        .isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"Allow, 0, true", "Forbid, 0, false", "Replace, 1, true"})
  void followsItsConcurrencyPolicy(String policy, int deleted, boolean created) {
    CronJob cron =
        Samples.object(
            CronJob.TYPE,
            "c",
            "spec: {schedule: '* * * * *', concurrencyPolicy: %s}, status: {lastScheduleTime: '2025-06-10T11:00:00Z'}"
                .formatted(policy));
    Job running =
        CronPlanner.plan(cron, List.of(), NOW.minusSeconds(60), ZoneOffset.UTC)
            .create()
            .orElseThrow();
    CronPlanner.Plan plan = CronPlanner.plan(cron, List.of(running), NOW, ZoneOffset.UTC);
    assertThat(plan.delete()).hasSize(deleted);
    assertThat(plan.create().isPresent()).isEqualTo(created);
    assertThat(plan.next()).isEqualTo(Next.after(Duration.ofSeconds(30)));
  }
}
