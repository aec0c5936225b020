package kemudi.app.doctor.traffic;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.DaemonSet;
import kemudi.model.api.apps.Deployment;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.apps.StatefulSet;
import kemudi.model.api.batch.CronJob;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;

/// Something that makes pods with these labels.
///
/// @param idle whether it is meant to have none just now
record Maker(Resource<?> object, Map<String, String> labels, boolean idle) {
  /// Those of one namespace. What a Deployment or a CronJob makes is left to its maker.
  static List<Maker> in(Sight sight, String namespace) {
    return Stream.of(
            sight.list(Deployment.TYPE, namespace).stream()
                .map(each -> of(each, each.spec().replicasOr(1) == 0)),
            sight.list(StatefulSet.TYPE, namespace).stream()
                .map(each -> of(each, each.spec().replicasOr(1) == 0)),
            sight.list(ReplicaSet.TYPE, namespace).stream()
                .filter(each -> each.controller().isEmpty())
                .map(each -> of(each, each.spec().replicasOr(1) == 0)),
            sight.list(ReplicationController.TYPE, namespace).stream()
                .map(each -> of(each, each.spec().replicasOr(1) == 0)),
            sight.list(DaemonSet.TYPE, namespace).stream()
                .map(each -> of(each, each.status().desiredNumberScheduled() == 0)),
            sight.list(Job.TYPE, namespace).stream().map(each -> of(each, true)),
            sight.list(CronJob.TYPE, namespace).stream()
                .map(
                    each ->
                        new Maker(
                            each,
                            labelsIn(each.json().object("spec").object("jobTemplate")),
                            true)))
        .flatMap(Function.identity())
        .toList();
  }

  private static Maker of(Resource<?> object, boolean idle) {
    return new Maker(object, labelsIn(object.json()), idle);
  }

  private static Map<String, String> labelsIn(JsonObject object) {
    JsonObject labels =
        object.object("spec").object("template").object("metadata").object("labels");
    return labels.keys().stream().collect(Collectors.toMap(key -> key, labels::string));
  }

  /// Whether a selector takes its pods. Labels that controllers add to each pod are given the
  /// benefit of the doubt.
  boolean isSelectedBy(Map<String, String> selector) {
    return selector.entrySet().stream()
        .allMatch(
            term ->
                term.getValue().equals(labels.get(term.getKey()))
                    || (term.getKey().equals("statefulset.kubernetes.io/pod-name")
                        && term.getValue().startsWith(object.name() + "-")));
  }
}
