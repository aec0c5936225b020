package kemudi.server.controllers.jobs;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.api.meta.DeleteOptions;
import kemudi.model.api.meta.Preconditions;
import kemudi.model.client.ApiException;
import kemudi.model.client.Client;
import kemudi.model.control.EventRecorder;
import kemudi.model.control.Informer;
import kemudi.model.control.Next;
import kemudi.model.control.WorkQueue;
import kemudi.model.lifecycle.Component;
import kemudi.model.lifecycle.Timers;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.workload.StatusConditions;
import kemudi.server.context.ServerContext;
import kemudi.server.controllers.ownership.Batches;
import kemudi.server.controllers.ownership.Finalizers;
import kemudi.server.controllers.ownership.Ownership;
import kemudi.server.controllers.ownership.PodWrites;
import kemudi.server.controllers.ownership.SeenWrites;

/// Runs Jobs, and deletes finished ones after their `ttlSecondsAfterFinished`.
public final class JobController implements Component {
  private final Client client;
  private final Timers timers;
  private final Informer<Job> jobs;
  private final Informer<Pod> pods;
  private final Ownership<Job, Pod> ownership;
  private final WorkQueue<ObjectKey> queue;
  private final WorkQueue<ObjectKey> strays;
  private final EventRecorder events;
  private final SeenWrites writes;
  private final PodWrites podWrites;

  public JobController(ServerContext context) {
    client = context.client();
    timers = context.timers();
    jobs = context.informers().of(Job.TYPE);
    pods = context.informers().of(Pod.TYPE);
    ownership =
        new Ownership<>(context, Job.TYPE, Pod.TYPE, job -> Selector.of(job.spec().selector()));
    queue = new WorkQueue<>("job-controller", timers);
    strays = new WorkQueue<>("pods without a Job", timers);
    events = new EventRecorder(client, timers, "job-controller", "");
    writes = new SeenWrites(context);
    podWrites = new PodWrites(writes, events);
  }

  @Override
  public void start() {
    ownership.feed(queue);
    pods.onChange(this::checkTracked);
    jobs.onEvent(
        (before, after) -> {
          if (before != null
              && (after == null
                  || !after.uid().equals(before.uid())
                  || JobFacts.end(after).isPresent())) {
            ownership.controlledBy(before).forEach(this::checkTracked);
          }
        });
    List.of(jobs, pods).forEach(Informer::awaitSynced);
    queue.serve(5, key -> jobs.find(key).map(this::reconcile).orElse(Next.DONE));
    strays.serve(
        5,
        key -> {
          pods.find(key)
              .filter(pod -> JobPods.isTracked(pod) && isStray(pod))
              .ifPresent(pod -> setTracked(pod, false));
          return Next.DONE;
        });
  }

  private void checkTracked(Pod pod) {
    if (JobPods.isTracked(pod)) {
      strays.add(pod.key());
    }
  }

  /// Whether no Job will ever count the pod, so that its finalizer would stay for good.
  private boolean isStray(Pod pod) {
    return pod.controllerKey(Job.TYPE)
        .flatMap(key -> client.find(Job.TYPE, key))
        .filter(
            job ->
                pod.isControlledBy(job) && (!JobFacts.isOurs(job) || JobFacts.end(job).isEmpty()))
        .isEmpty();
  }

  private Next reconcile(Job job) {
    Optional<Condition> end = JobFacts.end(job);
    if (end.isPresent()) {
      return expire(job, end.get());
    } else if (!JobFacts.isOurs(job)) {
      return Next.DONE;
    }
    JobPlan plan =
        JobPlanner.plan(
            job, ownership.claim(job), timers.instant().truncatedTo(ChronoUnit.SECONDS));
    tell(job, writes.updateStatus(job, plan.job()));
    Batches.atOnce(plan.track(), pod -> setTracked(pod, true));
    Batches.atOnce(plan.release(), pod -> setTracked(pod, false));
    podWrites.delete(job, plan.delete());
    podWrites.create(job, plan.create());
    return plan.next();
  }

  private void setTracked(Pod pod, boolean tracked) {
    try {
      writes.update(
          pod,
          tracked
              ? Finalizers.with(pod, JobPods.TRACKING)
              : Finalizers.without(pod, JobPods.TRACKING));

    } catch (ApiException e) {
      if (!e.isNotFound()) {
        throw e;
      }
    }
  }

  private void tell(Job before, Job after) {
    String suspended = StatusConditions.status(after, "Suspended");
    if (!suspended.equals(StatusConditions.status(before, "Suspended"))) {
      boolean stopped = suspended.equals("True");
      events.normal(
          after.reference(),
          stopped ? "Suspended" : "Resumed",
          stopped ? "Job suspended" : "Job resumed");
    }
    JobFacts.holding(after, JobFacts.COMPLETE)
        .ifPresent(_ -> events.normal(after.reference(), "Completed", "Job completed"));
    JobFacts.holding(after, JobFacts.FAILED)
        .ifPresent(why -> events.warning(after.reference(), why.reason(), why.message()));
  }

  private Next expire(Job job, Condition end) {
    Integer seconds = job.spec().ttlSecondsAfterFinished();
    Instant since = end.lastTransitionTime();
    if (seconds == null || since == null || job.isDeleting()) {
      return Next.DONE;
    }
    Duration left = Duration.between(timers.instant(), since.plusSeconds(seconds));
    if (left.isPositive()) {
      return Next.after(left);
    }
    // Of this very version, in case its time has just been extended.
    client.delete(
        job,
        DeleteOptions.EMPTY
            .withPropagationPolicy("Foreground")
            .withPreconditions(Preconditions.EMPTY.withResourceVersion(job.resourceVersion())));
    return Next.DONE;
  }

  @Override
  public void close() {
    queue.close();
    strays.close();
    events.close();
  }
}
