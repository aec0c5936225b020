package kemudi.server.kinds.pod.spec;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Volume;

/// Drops the fields of a pod spec that are in the 1.34 schema but switched off in a 1.34 cluster.
public final class AlphaFields {
  private AlphaFields() {}

  public static PodSpec dropFrom(PodSpec spec) {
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
