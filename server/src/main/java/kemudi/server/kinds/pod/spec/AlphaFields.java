package kemudi.server.kinds.pod.spec;

import java.util.List;
import kemudi.model.api.core.Container;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.PodSpec;
import kemudi.model.api.core.Volume;

/// Drops the fields of a pod spec that are in the 1.34 schema but switched off in a 1.34 cluster.
public final class AlphaFields {
  private AlphaFields() {}

  public static PodSpec dropFrom(PodSpec spec) {
    return Containers.editAll(spec, AlphaFields::container)
        .withHostnameOverride(null)
        .editEachOfVolumes(AlphaFields::volume);
  }

  public static PersistentVolumeClaimSpec dropFrom(PersistentVolumeClaimSpec claim) {
    return claim.dataSourceRefOrEmpty().namespaceOr("").isEmpty()
        ? claim
        : claim.withDataSourceRef(null);
  }

  private static Container container(Container container) {
    Container result =
        container
            .withRestartPolicyRules(List.of())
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
    Volume result = volume.withImage(null);
    return volume.projected() == null
        ? result
        : result.editProjected(
            projected ->
                projected.editEachOfSources(
                    source -> source.withClusterTrustBundle(null).withPodCertificate(null)));
  }
}
