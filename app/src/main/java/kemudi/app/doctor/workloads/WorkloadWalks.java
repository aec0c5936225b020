package kemudi.app.doctor.workloads;

import static java.util.stream.Collectors.toMap;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import kemudi.app.doctor.pods.PodWalk;
import kemudi.app.doctor.report.Finding;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.report.Trail;
import kemudi.app.doctor.report.Verdict;
import kemudi.app.doctor.report.Words;
import kemudi.app.doctor.sight.Check;
import kemudi.app.doctor.sight.Sight;
import kemudi.app.doctor.sight.Unseen;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.api.openshift.build.Build;
import kemudi.model.build.Builds;
import kemudi.model.object.ObjectKey;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;
import kemudi.model.workload.PodFacts;

/// The walks of pods, workloads and builds, by name or all at once.
public final class WorkloadWalks {
  /// Of one workload. Its pods are alike, so a few of them tell all.
  private static final int MOST_PODS = 4;

  /// For how long something that has ended badly is a fault of the cluster, rather than history.
  private static final Duration NEWS = Duration.ofHours(1);

  private WorkloadWalks() {}

  public static List<Trail> ofPod(Sight sight, ObjectKey key) {
    return sight
        .find(Pod.TYPE, key)
        .map(pod -> List.of(PodWalk.of(sight, pod)))
        .orElseGet(() -> missing(sight, Pod.TYPE, key));
  }

  public static List<Trail> ofDeployment(Sight sight, ObjectKey key) {
    return named(sight, Deployment.TYPE, key, Herds::deployments);
  }

  public static List<Trail> ofStatefulSet(Sight sight, ObjectKey key) {
    return named(sight, StatefulSet.TYPE, key, Herds::statefulSets);
  }

  public static List<Trail> ofDaemonSet(Sight sight, ObjectKey key) {
    return named(sight, DaemonSet.TYPE, key, Herds::daemonSets);
  }

  public static List<Trail> ofJob(Sight sight, ObjectKey key) {
    return named(sight, Job.TYPE, key, Herds::jobs);
  }

  /// Of its Jobs, only the latest counts.
  public static List<Trail> ofCronJob(Sight sight, ObjectKey key) {
    if (sight.find(CronJob.TYPE, key).isEmpty()) {
      return missing(sight, CronJob.TYPE, key);
    }
    return latest(new Herds(sight, key.namespace()).jobs(), Herd::owner).stream()
        .filter(herd -> herd.owner().controllerKey(CronJob.TYPE).equals(Optional.of(key)))
        .findFirst()
        .map(herd -> of(sight, herd))
        .orElseGet(
            () ->
                List.of(
                    new Trail(
                        Suspect.of(CronJob.TYPE, key) + " in " + key.namespace(),
                        List.of(new Trail.Step("job", new Verdict.Skipped("it has no Job"))))));
  }

  /// Why a workload's pods cannot be created, if they cannot.
  public static List<Finding> refusalsOf(Sight sight, Resource<?> workload) {
    Herds herds = new Herds(sight, workload.namespace());
    List<CreationCheck> checks =
        Stream.of(
                herds.deployments(), herds.statefulSets(), herds.daemonSets(), herds.replicaSets())
            .flatMap(List::stream)
            .filter(herd -> herd.owner().uid().equals(workload.uid()))
            .map(herd -> new CreationCheck(sight, herd))
            .toList();
    return sight.walk(workload.name(), checks).findings();
  }

  public static List<Trail> ofBuild(Sight sight, ObjectKey key) {
    return sight
        .find(Build.TYPE, key)
        .map(build -> of(sight, build))
        .orElseGet(() -> missing(sight, Build.TYPE, key));
  }

  /// Walks only what does not look well, so a healthy cluster costs one list of each kind.
  public static List<Trail> ofCluster(Sight sight) {
    return ofNamespace(sight, "");
  }

  public static List<Trail> ofNamespace(Sight sight, String namespace) {
    Herds herds;
    try {
      herds = new Herds(sight, namespace);
    } catch (Unseen e) {
      return List.of(unseen(e));
    }
    List<Supplier<List<Trail>>> parts =
        List.of(
            () -> troubled(sight, herds.deployments()),
            () -> troubled(sight, herds.statefulSets()),
            () -> troubled(sight, herds.daemonSets()),
            () -> troubled(sight, herds.replicaSets()),
            () -> troubled(sight, latest(herds.jobs(), Herd::owner)),
            () ->
                walk(sight, herds.strays().stream().filter(pod -> isTroubled(sight, pod)).toList()),
            () -> builds(sight, namespace),
            () -> PodWalk.ofMovedTags(sight, sight.list(Pod.TYPE, namespace)));
    return flat(
        sight.each(
            parts,
            (Supplier<List<Trail>> part) -> {
              try {
                return part.get();
              } catch (Unseen e) {
                return List.of(unseen(e));
              }
            }));
  }

  private static Trail unseen(Unseen e) {
    return new Trail(
        "workloads", List.of(new Trail.Step("api", new Verdict.Unknown(e.getMessage()))));
  }

  private static List<Trail> named(
      Sight sight, ResourceType<?> type, ObjectKey key, Function<Herds, List<Herd>> kind) {
    return kind.apply(new Herds(sight, key.namespace())).stream()
        .filter(herd -> herd.owner().key().equals(key))
        .findFirst()
        .map(herd -> of(sight, herd))
        .orElseGet(() -> missing(sight, type, key));
  }

  private static List<Trail> troubled(Sight sight, List<Herd> herds) {
    List<Herd> chosen =
        herds.stream()
            .filter(herd -> !herd.owner().isDeleting() && isTroubled(sight, herd))
            .toList();
    return flat(sight.each(chosen, (Herd herd) -> of(sight, herd)));
  }

  private static boolean isTroubled(Sight sight, Herd herd) {
    if (herd.owner() instanceof Job job && JobCheck.hasEnded(job)) {
      return JobCheck.failure(job)
          .filter(failed -> isNews(sight, failed.lastTransitionTimeOr(Instant.EPOCH)))
          .isPresent();
    }
    return herd.ready() < herd.wanted()
        || RolloutCheck.isHeldBack(herd)
        || !suspects(sight, herd).isEmpty();
  }

  private static boolean isTroubled(Sight sight, Pod pod) {
    return !PodWalk.looksWell(pod, sight.now())
        && (!PodFacts.isFinished(pod)
            || pod.isDeleting()
            || isNews(sight, PodWalk.lastChange(pod)));
  }

  private static boolean isNews(Sight sight, Instant then) {
    return then.plus(NEWS).isAfter(sight.now());
  }

  /// The pods that do not look well, but for failures that the workload has got over.
  private static List<Pod> suspects(Sight sight, Herd herd) {
    Predicate<Pod> counts;
    if (herd.owner() instanceof Job job) {
      boolean failed = JobCheck.failure(job).isPresent() || JobCheck.keepsFailing(job);
      counts =
          pod ->
              failed
                  ? !PodWalk.looksWell(pod, sight.now())
                  : !JobCheck.hasEnded(job) && !PodFacts.isFinished(pod) && isTroubled(sight, pod);
    } else {
      // A pod that outgrew its own limit will do so again in its successor.
      counts =
          pod ->
              isTroubled(sight, pod)
                  && (!PodFacts.isFinished(pod)
                      || herd.ready() < herd.wanted()
                      || pod.status().message().contains("exceed"));
    }
    return herd.pods().stream()
        .filter(counts)
        .sorted(
            Comparator.comparing((Pod pod) -> !PodFacts.isActive(pod))
                .thenComparing(PodWalk::lastChange))
        .limit(MOST_PODS)
        .toList();
  }

  private static List<Trail> of(Sight sight, Herd herd) {
    List<Pod> chosen = new ArrayList<>(suspects(sight, herd));
    if (chosen.isEmpty()) { // each node has its own copy of an image
      herd.pods().stream()
          .filter(PodFacts::isActive)
          .collect(
              toMap(pod -> pod.spec().nodeName(), pod -> pod, (first, _) -> first, TreeMap::new))
          .values()
          .stream()
          .limit(MOST_PODS)
          .forEach(chosen::add);
    }
    List<Trail> pods = walk(sight, chosen);
    List<Finding> ofPods = pods.stream().flatMap(trail -> trail.findings().stream()).toList();
    String title = herd.suspect() + " in " + herd.owner().namespace();
    Trail creation = sight.walk(title, List.of(new CreationCheck(sight, herd)));
    Check progress =
        herd.owner() instanceof Job job
            ? new JobCheck(job, ofPods)
            : new RolloutCheck(herd, !ofPods.isEmpty() || !creation.findings().isEmpty());
    List<Trail.Step> steps = new ArrayList<>(creation.steps());
    steps.add(new Trail.Step(progress.label(), progress.examine()));
    return flat(List.of(List.of(new Trail(title, steps)), pods));
  }

  private static List<Trail> builds(Sight sight, String namespace) {
    List<Build> builds =
        latest(sight.list(Build.TYPE, namespace), build -> build).stream()
            .filter(
                build ->
                    !Builds.hasEnded(build)
                        || (BuildCheck.hasFailed(build)
                            && isNews(sight, build.status().completionTimestampOr(Instant.EPOCH))))
            .toList();
    return flat(sight.each(builds, (Build build) -> of(sight, build)));
  }

  private static List<Trail> of(Sight sight, Build build) {
    List<Trail> trails = new ArrayList<>();
    trails.add(
        sight.walk(Suspect.of(build) + " in " + build.namespace(), List.of(new BuildCheck(build))));
    if (build.status().phase().equals(Builds.PENDING)) {
      sight
          .find(Pod.TYPE, Builds.podKey(build))
          .ifPresent(pod -> trails.add(PodWalk.of(sight, pod)));
    }
    return trails;
  }

  /// Of the runs of one CronJob or BuildConfig, only the last counts.
  private static <T> List<T> latest(List<T> runs, Function<T, Resource<?>> object) {
    Comparator<T> age =
        Comparator.comparing(
                (T run) -> object.apply(run).metadata().creationTimestampOr(Instant.EPOCH))
            .thenComparing(run -> object.apply(run).name());
    return List.copyOf(
        runs.stream()
            .collect(
                toMap(
                    run ->
                        object
                            .apply(run)
                            .controller()
                            .map(OwnerReference::uid)
                            .orElse(object.apply(run).uid()),
                    run -> run,
                    BinaryOperator.maxBy(age),
                    LinkedHashMap::new))
            .values());
  }

  private static List<Trail> walk(Sight sight, List<Pod> pods) {
    return sight.each(pods, (Pod pod) -> PodWalk.of(sight, pod));
  }

  private static List<Trail> flat(List<List<Trail>> trails) {
    return trails.stream().flatMap(List::stream).toList();
  }

  private static List<Trail> missing(Sight sight, ResourceType<?> type, ObjectKey key) {
    Suspect suspect = Suspect.of(type, key);
    List<String> present = Sight.ifSeen(() -> sight.names(type, key.namespace())).orElse(List.of());
    Finding finding =
        WorkloadCode.WORKLOAD_MISSING.at(
            suspect,
            "Namespace %s has no %s.%s"
                .formatted(
                    key.namespace(),
                    suspect,
                    present.isEmpty() ? "" : " It has " + Words.list(present) + "."),
            "Look for it with `kubectl get "
                + type.resource()
                + " -A`, and name its namespace with -n.");
    return List.of(
        new Trail(
            suspect.toString(), List.of(new Trail.Step(suspect.kind(), Verdict.broken(finding)))));
  }
}
