package kemudi.app.doctor.workloads;

import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.api.meta.OwnerReference;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// Sorts the pods of a namespace, or of all, by their workloads, with one list of each kind.
final class Herds {
  private static final String REVISION = "deployment.kubernetes.io/revision";

  private final Sight sight;
  private final String namespace;
  private final Map<String, List<Pod>> pods;

  Herds(Sight sight, String namespace) {
    this.sight = sight;
    this.namespace = namespace;
    this.pods = byController(sight.list(Pod.TYPE, namespace));
  }

  private static <T extends Resource<T>> Map<String, List<T>> byController(List<T> objects) {
    return objects.stream()
        .collect(groupingBy(each -> each.controller().map(OwnerReference::uid).orElse("")));
  }

  List<Pod> podsOf(Resource<?> controller) {
    return pods.getOrDefault(controller.uid(), List.of());
  }

  List<Herd> deployments() {
    Map<String, List<ReplicaSet>> sets = byController(sight.list(ReplicaSet.TYPE, namespace));
    return sight.list(Deployment.TYPE, namespace).stream()
        .map(deployment -> of(deployment, sets.getOrDefault(deployment.uid(), List.of())))
        .toList();
  }

  private Herd of(Deployment deployment, List<ReplicaSet> sets) {
    Optional<ReplicaSet> newest = sets.stream().max(Comparator.comparingLong(Herds::revision));
    List<Pod> counted =
        sets.stream()
            .flatMap(
                set ->
                    podsOf(set).stream()
                        .filter(
                            pod ->
                                pod.isDeleting() || newest.orElseThrow().uid().equals(set.uid())))
            .toList();
    return new Herd(
        deployment,
        newest.isPresent() ? newest.get() : deployment,
        deployment.spec().replicasOr(1),
        counted);
  }

  private static long revision(ReplicaSet set) {
    String text = set.annotations().getOrDefault(REVISION, "");
    return text.matches("\\d{1,18}") ? Long.parseLong(text) : 0;
  }

  List<Herd> statefulSets() {
    return of(StatefulSet.TYPE, set -> set.spec().replicasOr(1));
  }

  List<Herd> daemonSets() {
    return of(DaemonSet.TYPE, set -> set.status().desiredNumberScheduled());
  }

  List<Herd> jobs() {
    return of(Job.TYPE, job -> JobCheck.hasEnded(job) || job.spec().suspendOr(false) ? 0 : 1);
  }

  /// The sets that no Deployment has, and the controllers of DeploymentConfigs.
  List<Herd> replicaSets() {
    return Stream.concat(
            of(ReplicaSet.TYPE, set -> set.spec().replicasOr(1)).stream()
                .filter(herd -> herd.owner().controllerKey(Deployment.TYPE).isEmpty()),
            of(ReplicationController.TYPE, set -> set.spec().replicasOr(1)).stream())
        .toList();
  }

  private <T extends Resource<T>> List<Herd> of(ResourceType<T> type, ToIntFunction<T> wanted) {
    return sight.list(type, namespace).stream()
        .map(each -> new Herd(each, each, wanted.applyAsInt(each), podsOf(each)))
        .toList();
  }

  /// The pods of no workload that is known here, and of no build.
  List<Pod> strays() {
    Set<String> known =
        Set.of("ReplicaSet", "ReplicationController", "StatefulSet", "DaemonSet", "Job", "Build");
    return sight.list(Pod.TYPE, namespace).stream()
        .filter(pod -> pod.controller().filter(owner -> known.contains(owner.kind())).isEmpty())
        .toList();
  }
}
