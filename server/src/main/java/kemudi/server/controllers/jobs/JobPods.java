package kemudi.server.controllers.jobs;

import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.ContainerStatus;
import kemudi.model.api.core.EnvVar;
import kemudi.model.api.core.EnvVarSource;
import kemudi.model.api.core.ObjectFieldSelector;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.Condition;
import kemudi.model.workload.StatusConditions;
import kemudi.server.controllers.ownership.Finalizers;
import kemudi.server.controllers.ownership.Templates;

/// Makes a Job's pods, and reads back what it wrote on them.
final class JobPods {
  static final String TRACKING = "batch.kubernetes.io/job-tracking";
  private static final String INDEX = "batch.kubernetes.io/job-completion-index";
  private static final String FAILURES = "batch.kubernetes.io/job-index-failure-count";
  private static final String IGNORED = "batch.kubernetes.io/job-index-ignored-failure-count";
  private static final EnvVar INDEX_VARIABLE =
      EnvVar.EMPTY
          .withName("JOB_COMPLETION_INDEX")
          .withValueFrom(
              EnvVarSource.EMPTY.withFieldRef(
                  ObjectFieldSelector.EMPTY.withFieldPath("metadata.labels['" + INDEX + "']")));
  private static final int LONGEST_PREFIX = 58;

  private JobPods() {}

  static Pod plain(Job job) {
    return Finalizers.with(Templates.pod(job, job.spec().template()), TRACKING);
  }

  static Pod indexed(Job job, int index) {
    String number = Integer.toString(index);
    String suffix = "-" + number + "-";
    String prefix =
        job.name().substring(0, Math.min(job.name().length(), LONGEST_PREFIX - suffix.length()))
            + suffix;
    return plain(job)
        .editMetadata(
            metadata ->
                metadata
                    .withGenerateName(prefix)
                    .putInLabels(INDEX, number)
                    .putInAnnotations(INDEX, number))
        .editSpec(
            spec ->
                spec.withHostname(job.name() + "-" + number)
                    .editEachOfInitContainers(JobPods::withIndex)
                    .editEachOfContainers(JobPods::withIndex));
  }

  private static Container withIndex(Container container) {
    return container.env().stream().anyMatch(each -> each.name().equals(INDEX_VARIABLE.name()))
        ? container
        : container.addToEnv(INDEX_VARIABLE);
  }

  /// Under `backoffLimitPerIndex`, each pod hands the count of its index's failures to the next.
  static Pod succeeding(Job job, Pod pod, Optional<Pod> failed) {
    boolean ignored = failed.filter(each -> FailurePolicy.ignores(job, each)).isPresent();
    int counted = failed.map(each -> earlierFailures(each) + (ignored ? 0 : 1)).orElse(0);
    int uncounted = failed.map(each -> number(each, IGNORED, 0) + (ignored ? 1 : 0)).orElse(0);
    return pod.editMetadata(
        metadata ->
            (uncounted == 0
                    ? metadata
                    : metadata.putInAnnotations(IGNORED, Integer.toString(uncounted)))
                .putInAnnotations(FAILURES, Integer.toString(counted)));
  }

  /// Its index, or -1.
  static int index(Pod pod) {
    return number(pod, INDEX, -1);
  }

  static int earlierFailures(Pod pod) {
    return number(pod, FAILURES, 0);
  }

  /// How many pods of its index came before it, under `backoffLimitPerIndex`.
  static int attempt(Pod pod) {
    return earlierFailures(pod) + number(pod, IGNORED, 0);
  }

  private static int number(Pod pod, String annotation, int fallback) {
    String text = pod.annotations().getOrDefault(annotation, "");
    return text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : fallback;
  }

  static boolean isTracked(Pod pod) {
    return Finalizers.has(pod, TRACKING);
  }

  static boolean hasSucceeded(Pod pod) {
    return pod.status().phase().equals("Succeeded");
  }

  static boolean hasFailed(Job job, Pod pod) {
    return pod.status().phase().equals("Failed")
        || (pod.isDeleting() && !hasSucceeded(pod) && !waitsForTerminating(job));
  }

  /// Whether a pod that is being deleted keeps its place until it has ended.
  static boolean waitsForTerminating(Job job) {
    return job.spec().podReplacementPolicyOr("").equals("Failed");
  }

  static Stream<ContainerStatus> containers(Pod pod) {
    return Stream.concat(
        pod.status().containerStatuses().stream(), pod.status().initContainerStatuses().stream());
  }

  static Instant endTime(Pod pod) {
    return containers(pod)
        .flatMap(container -> Stream.ofNullable(container.state().terminatedOrEmpty().finishedAt()))
        .max(Comparator.naturalOrder())
        .or(
            () ->
                StatusConditions.find(pod, "Ready")
                    .filter(ready -> ready.status().equals("False"))
                    .map(Condition::lastTransitionTime))
        .orElse(pod.metadata().creationTimestampOr(Instant.EPOCH));
  }
}
