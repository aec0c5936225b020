package kemudi.server.controllers.jobs;

import java.time.ZoneId;
import java.util.List;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.client.ApiException;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Index;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.SeenWrites;

/// Starts the Jobs of CronJobs, and keeps their history short.
public final class CronJobController implements Component {
  private final Timers timers;
  private final Informer<CronJob> crons;
  private final Informer<Job> jobs;
  private final Index<String, Job> byController;
  private final WorkQueue<ObjectKey> queue;
  private final EventRecorder events;
  private final SeenWrites writes;

  public CronJobController(ServerContext context) {
    timers = context.timers();
    crons = context.informers().of(CronJob.TYPE);
    jobs = context.informers().of(Job.TYPE);
    byController = jobs.byControllerUid();
    queue = new WorkQueue<>("cronjob-controller", timers);
    events = new EventRecorder(context.client(), timers, "cronjob-controller", "");
    writes = new SeenWrites(context);
  }

  @Override
  public void start() {
    crons.onChange(cron -> queue.add(cron.key()));
    jobs.onChange(job -> job.controllerKey(CronJob.TYPE).ifPresent(queue::add));
    List.of(crons, jobs).forEach(Informer::awaitSynced);
    queue.serve(4, key -> crons.find(key).map(this::reconcile).orElse(Next.DONE));
  }

  private Next reconcile(CronJob cron) {
    List<Job> own =
        byController.get(cron.uid()).stream()
            .filter(job -> job.namespace().equals(cron.namespace()))
            .toList();
    CronPlanner.Plan plan = CronPlanner.plan(cron, own, timers.instant(), ZoneId.systemDefault());
    // Before any Job goes: the status is then all that remembers its run.
    CronJob reported = writes.updateStatus(cron, plan.cron());
    cron.status().active().stream()
        .filter(was -> !reported.status().active().contains(was))
        .forEach(was -> tellOfEnd(cron, was, own));
    for (Job job : plan.delete()) {
      if (writes.delete(job)) {
        events.normal(cron.reference(), "SuccessfulDelete", "Deleted job " + job.name());
      }
    }
    if (plan.blocked()) {
      events.normal(
          cron.reference(),
          "JobAlreadyActive",
          "Not starting job because prior execution is running and concurrency policy is Forbid");
    }
    plan.create().ifPresent(job -> create(reported, job));
    return plan.next();
  }

  private void tellOfEnd(CronJob cron, ObjectReference was, List<Job> own) {
    own.stream()
        .filter(job -> job.uid().equals(was.uid()))
        .findFirst()
        .flatMap(JobFacts::end)
        .ifPresentOrElse(
            end ->
                events.normal(
                    cron.reference(),
                    "SawCompletedJob",
                    "Saw completed job: %s, condition: %s".formatted(was.name(), end.type())),
            () ->
                events.normal(
                    cron.reference(), "MissingJob", "Active job went missing: " + was.name()));
  }

  private void create(CronJob cron, Job job) {
    Job created;
    try {
      created = writes.create(job);
    } catch (ApiException e) {
      if (e.hasCause("NamespaceTerminating")) {
        return;
      }
      events.warning(cron.reference(), "FailedCreate", "Error creating job: " + e.getMessage());
      throw e;
    }
    events.normal(cron.reference(), "SuccessfulCreate", "Created job " + created.name());
    writes.updateStatus(cron, CronPlanner.started(cron, created));
  }

  @Override
  public void close() {
    queue.close();
    events.close();
  }
}
