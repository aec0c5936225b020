package kemudi.model.workload.defaults;

import java.util.LinkedHashMap;
import java.util.Map;
import kemudi.model.api.core.DownwardAPIVolumeFile;
import kemudi.model.api.core.EmptyDirVolumeSource;
import kemudi.model.api.core.ObjectFieldSelector;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.Volume;
import kemudi.model.api.core.VolumeProjection;
import kemudi.model.value.Quantity;

/// Fills in what a volume leaves out.
public final class VolumeDefaults {
  private static final int FILE_MODE = 0b110_100_100; // rw-r--r--
  private static final long TOKEN_SECONDS = 3600;

  private VolumeDefaults() {}

  public static Volume of(Volume volume) {
    if (volume.json().without("name").isEmpty()) {
      return volume.withEmptyDir(EmptyDirVolumeSource.EMPTY);
    }
    Volume result = volume;
    if (volume.secret() != null) {
      result = result.editSecret(source -> source.withDefaultMode(source.defaultModeOr(FILE_MODE)));
    }
    if (volume.configMap() != null) {
      result =
          result.editConfigMap(source -> source.withDefaultMode(source.defaultModeOr(FILE_MODE)));
    }
    if (volume.downwardAPI() != null) {
      result =
          result.editDownwardAPI(
              source ->
                  source
                      .withDefaultMode(source.defaultModeOr(FILE_MODE))
                      .editEachOfItems(VolumeDefaults::file));
    }
    if (volume.projected() != null) {
      result =
          result.editProjected(
              source ->
                  source
                      .withDefaultMode(source.defaultModeOr(FILE_MODE))
                      .editEachOfSources(VolumeDefaults::projection));
    }
    if (volume.hostPath() != null) {
      result = result.editHostPath(source -> source.withType(source.typeOr("")));
    }
    if (volume.azureDisk() != null) {
      result = result.editAzureDisk(source -> source.withReadOnly(source.readOnlyOr(false)));
    }
    if (volume.ephemeralOrEmpty().volumeClaimTemplate() != null) {
      result =
          result.editEphemeral(
              source ->
                  source.editVolumeClaimTemplate(claim -> claim.editSpec(VolumeDefaults::claim)));
    }
    return result;
  }

  public static PersistentVolumeClaimSpec claim(PersistentVolumeClaimSpec spec) {
    return spec.withVolumeMode(spec.volumeModeOr("Filesystem"))
        .editResources(
            resources ->
                resources
                    .withLimits(rounded(resources.limits()))
                    .withRequests(rounded(resources.requests())));
  }

  /// Amounts of resources are kept to thousandths, and rounded up.
  public static Map<String, Quantity> rounded(Map<String, Quantity> amounts) {
    Map<String, Quantity> result = new LinkedHashMap<>();
    amounts.forEach((name, amount) -> result.put(name, amount.roundedUpToMillis()));
    return result;
  }

  public static ObjectFieldSelector fieldRef(ObjectFieldSelector field) {
    return field.apiVersion().isEmpty() ? field.withApiVersion("v1") : field;
  }

  private static VolumeProjection projection(VolumeProjection projection) {
    VolumeProjection result = projection;
    if (projection.downwardAPI() != null) {
      result = result.editDownwardAPI(source -> source.editEachOfItems(VolumeDefaults::file));
    }
    if (projection.serviceAccountToken() != null) {
      result =
          result.editServiceAccountToken(
              token -> token.withExpirationSeconds(token.expirationSecondsOr(TOKEN_SECONDS)));
    }
    return result;
  }

  private static DownwardAPIVolumeFile file(DownwardAPIVolumeFile file) {
    return file.fieldRef() == null ? file : file.editFieldRef(VolumeDefaults::fieldRef);
  }
}
