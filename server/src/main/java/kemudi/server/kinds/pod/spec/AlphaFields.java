package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.json.Json;
import kemudi.model.json.JsonArray;
import kemudi.model.json.JsonObject;
import kemudi.server.rules.WriteContext;

/// Drops the fields of a pod spec that are in the 1.34 schema but switched off in a 1.34 cluster.
public final class AlphaFields {
  private static final List<String> NAMES =
      List.of(
          "clusterTrustBundle",
          "fileKeyRef",
          "hostnameOverride",
          "image",
          "podCertificate",
          "restartPolicy",
          "restartPolicyRules",
          "stopSignal");

  private AlphaFields() {}

  /// Upstream drops them in silence. Here the writer is told, since the pod will lack what they
  /// say.
  public static PodSpec dropFrom(PodSpec spec, WriteContext context) {
    PodSpec kept = dropFrom(spec);
    if (!kept.equals(spec)) {
      NAMES.stream()
          .filter(name -> count(kept.json(), name) < count(spec.json(), name))
          .forEach(
              name ->
                  context.warn(
                      "%s: dropped, because Kubernetes 1.34 has this field switched off"
                          .formatted(
                              switch (name) {
                                case "image" -> "volumes[].image";
                                case "restartPolicy" -> "containers[].restartPolicy";
                                default -> name;
                              })));
    }
    return kept;
  }

  /// How often a key occurs, at any depth.
  private static long count(Json json, String key) {
    return switch (json) {
      case JsonObject object ->
          (object.has(key) ? 1 : 0)
              + object.keys().stream()
                  .mapToLong(
                      each -> count(object.object(each), key) + count(object.array(each), key))
                  .sum();
      case JsonArray array -> array.objects().stream().mapToLong(each -> count(each, key)).sum();
      default -> 0;
    };
  }

  private static PodSpec dropFrom(PodSpec spec) {
    Set<String> images =
        spec.volumes().stream()
            .filter(volume -> volume.image() != null)
            .map(Volume::name)
            .collect(Collectors.toSet());
    return Containers.editAll(spec, container -> container(container, images))
        .editEachOfContainers(container -> container.withRestartPolicy(null))
        .editEachOfInitContainers(
            container ->
                Containers.isSidecar(container) ? container : container.withRestartPolicy(null))
        .withHostnameOverride(null)
        .withVolumes(
            spec.volumes().stream()
                .filter(volume -> volume.image() == null)
                .map(AlphaFields::volume)
                .toList());
  }

  private static Container container(Container container, Set<String> imageVolumes) {
    Container result =
        container
            .withRestartPolicyRules(List.of())
            .withVolumeMounts(
                container.volumeMounts().stream()
                    .filter(mount -> !imageVolumes.contains(mount.name()))
                    .toList())
            .editEachOfEnv(
                variable ->
                    variable.valueFrom() == null
                        ? variable
                        : variable.editValueFrom(source -> source.withFileKeyRef(null)));
    if (container.lifecycleOrEmpty().stopSignal() == null) {
      return result;
    }
    var hooks = container.lifecycleOrEmpty().withStopSignal(null);
    return result.withLifecycle(hooks.json().isEmpty() ? null : hooks);
  }

  private static Volume volume(Volume volume) {
    return volume.projected() == null
        ? volume
        : volume.editProjected(
            projected ->
                projected.editEachOfSources(
                    source -> source.withClusterTrustBundle(null).withPodCertificate(null)));
  }
}
