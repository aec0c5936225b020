package kemudi.app.doctor.pods;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import kemudi.app.doctor.report.Patches;
import kemudi.app.doctor.report.Suspect;
import kemudi.app.doctor.sight.Sight;
import kemudi.model.api.apps.ReplicaSet;
import kemudi.model.api.batch.Job;
import kemudi.model.api.core.Pod;
import kemudi.model.api.core.ReplicationController;
import kemudi.model.json.JsonObject;
import kemudi.model.object.Resource;
import kemudi.model.object.ResourceType;

/// The object that a pod's owner would edit, and the commands that edit its pods.
///
/// @param object the pod itself, if nothing with a template made it
/// @param pod the pod that led here, if one did
public record Workload(Suspect object, Optional<Suspect> pod) {
  /// Those that replace their pods by themselves when the template changes.
  private static final Set<String> ROLLING = Set.of("deployment", "daemonset", "deploymentconfig");

  private static final Set<String> PASSIVE =
      Set.of("statefulset", "replicaset", "replicationcontroller");

  public static Workload of(Suspect object) {
    return new Workload(object, Optional.empty());
  }

  public static Workload of(Sight sight, Pod pod) {
    Optional<Suspect> owner =
        above(sight, pod, ReplicaSet.TYPE)
            .or(() -> above(sight, pod, ReplicationController.TYPE))
            .or(() -> above(sight, pod, Job.TYPE))
            .or(() -> owner(pod));
    return new Workload(owner.orElse(Suspect.of(pod)), Optional.of(Suspect.of(pod)));
  }

  private static <T extends Resource<T>> Optional<Suspect> above(
      Sight sight, Pod pod, ResourceType<T> type) {
    return pod.controllerKey(type)
        .flatMap(key -> Sight.ifSeen(() -> sight.find(type, key)))
        .flatMap(found -> found)
        .flatMap(Workload::owner);
  }

  private static Optional<Suspect> owner(Resource<?> object) {
    return object
        .controller()
        .map(
            owner ->
                new Suspect(
                    owner.kind().toLowerCase(Locale.ROOT), object.namespace(), owner.name()))
        .filter(
            owner ->
                ROLLING.contains(owner.kind())
                    || PASSIVE.contains(owner.kind())
                    || Set.of("job", "cronjob").contains(owner.kind()));
  }

  /// Merges these fields into the pod's spec. A null takes a field out.
  public String patch(JsonObject podSpec) {
    JsonObject template = JsonObject.of("spec", podSpec);
    JsonObject patch = JsonObject.of("spec", JsonObject.of("template", template));
    return switch (object.kind()) {
      case "pod" -> Patches.remake(object, template);
      case "job" -> Patches.remake(object, withoutGeneratedSelector(template));
      case "cronjob" ->
          replacingPod(
              object.kubectl(
                  "patch",
                  "-p",
                  JsonObject.of("spec", JsonObject.of("jobTemplate", patch)).toString()));
      default -> replacingPod(object.kubectl("patch", "-p", patch.toString()));
    };
  }

  String patch(Part part, JsonObject fields) {
    return patch(Map.of(part, fields));
  }

  String patch(Map<Part, JsonObject> fields) {
    JsonObject spec = JsonObject.EMPTY;
    for (var each : fields.entrySet()) {
      String list = each.getKey().init() ? "initContainers" : "containers";
      spec =
          spec.with(
              list, spec.array(list).plus(each.getValue().with("name", each.getKey().name())));
    }
    return patch(spec);
  }

  String setImage(Part part, String image) {
    return Set.of("job", "deploymentconfig").contains(object.kind())
        ? patch(part, JsonObject.of("image", image))
        : replacingPod(object.kubectl("set image", part.name() + "=" + image));
  }

  /// A command that mends something else, and then spares the pod its back-off where that is safe.
  public String thenRetry(String command) {
    return Set.of("deployment", "daemonset").contains(object.kind())
        ? command + " && " + object.kubectl("rollout restart")
        : command;
  }

  /// Names the workload where kubectl can, so that all its pods have the one fix.
  String logs(Part part) {
    return (object.kind().equals("deployment") ? object : pod.orElse(object))
        .kubectl("logs", "-c", part.name());
  }

  private String replacingPod(String command) {
    return pod.filter(_ -> PASSIVE.contains(object.kind()))
        .map(old -> command + " && " + old.kubectl("delete"))
        .orElse(command);
  }

  private static JsonObject withoutGeneratedSelector(JsonObject template) {
    JsonObject labels =
        JsonObject.of(
            "labels",
            JsonObject.of("controller-uid", Patches.REMOVE)
                .with("batch.kubernetes.io/controller-uid", Patches.REMOVE));
    return JsonObject.of("metadata", labels)
        .with(
            "spec",
            JsonObject.of("selector", Patches.REMOVE)
                .with("template", template.with("metadata", labels)));
  }

  @Override
  public String toString() {
    return object.toString();
  }
}
