package kemudi.server.kinds.pod.volume;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import kemudi.model.api.core.ISCSIVolumeSource;
import kemudi.model.api.core.LocalObjectReference;
import kemudi.model.api.core.PersistentVolumeClaimTemplate;
import kemudi.model.api.core.Volume;
import kemudi.model.api.meta.ObjectMeta;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.model.view.Codec;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;
import org.jspecify.annotations.Nullable;

/// Checks the list of a pod's volumes.
public final class VolumeChecks {
  /// Of several sources in one volume, the first in this order is checked and the rest are blamed.
  private static final List<String> SOURCES =
      List.of(
          "emptyDir",
          "hostPath",
          "gitRepo",
          "gcePersistentDisk",
          "awsElasticBlockStore",
          "secret",
          "nfs",
          "iscsi",
          "glusterfs",
          "flocker",
          "persistentVolumeClaim",
          "rbd",
          "cinder",
          "cephfs",
          "quobyte",
          "downwardAPI",
          "fc",
          "flexVolume",
          "configMap",
          "azureFile",
          "vsphereVolume",
          "photonPersistentDisk",
          "portworxVolume",
          "azureDisk",
          "storageos",
          "projected",
          "scaleIO",
          "csi",
          "ephemeral");

  private VolumeChecks() {}

  /// Returns the valid volumes by name, which are those that containers may mount. The pod's name
  /// is "" in a template.
  public static Map<String, Volume> validate(
      List<Volume> volumes, String podName, FieldErrors errors) {
    Map<String, Volume> valid = new HashMap<>();
    Set<String> ownClaims =
        volumes.stream()
            .filter(each -> each.ephemeral() != null && !podName.isEmpty())
            .map(each -> podName + "-" + each.name())
            .collect(Collectors.toSet());
    errors.each(
        volumes,
        (volume, at) -> {
          int before = errors.count();
          source(volume, podName, at);
          if (at.at("name").requireSet(volume.name())) {
            at.at("name").requireName(volume.name(), NameRule.DNS_LABEL);
          }
          if (valid.containsKey(volume.name())) {
            at.at("name").duplicate(volume.name());
          }
          if (errors.count() == before) {
            valid.put(volume.name(), volume);
          }
          String claim = volume.persistentVolumeClaimOrEmpty().claimName();
          at.at("persistentVolumeClaim", "claimName")
              .require(
                  !ownClaims.contains(claim),
                  claim,
                  "must not reference a PVC that gets created for an ephemeral volume");
        });
    return valid;
  }

  private static void source(Volume volume, String podName, FieldErrors errors) {
    List<String> types = SOURCES.stream().filter(volume.json()::has).toList();
    if (types.isEmpty()) {
      errors.required("must specify a volume type");
      return;
    }
    String type = types.getFirst();
    FieldErrors at = errors.at(type.equals("gcePersistentDisk") ? "persistentDisk" : type);
    switch (type) {
      case "emptyDir" -> {
        if (volume.emptyDirOrEmpty().sizeLimitOr(Quantity.ZERO).signum() < 0) {
          at.at("sizeLimit").forbidden("SizeLimit field must be a valid resource quantity");
        }
      }
      case "secret" -> ProjectionChecks.secret(volume.secretOrEmpty(), at);
      case "configMap" -> ProjectionChecks.configMap(volume.configMapOrEmpty(), at);
      case "downwardAPI" -> ProjectionChecks.downward(volume.downwardAPIOrEmpty(), at);
      case "projected" -> ProjectionChecks.projected(volume.projectedOrEmpty(), at);
      case "ephemeral" -> {
        claimTemplate(
            volume.ephemeralOrEmpty().volumeClaimTemplate(), at.at("volumeClaimTemplate"));
        String claim = podName + "-" + volume.name();
        if (!podName.isEmpty() && !volume.name().isEmpty()) {
          NameRule.DNS_SUBDOMAIN
              .problems(claim)
              .forEach(
                  problem ->
                      errors
                          .at("name")
                          .invalid(volume.name(), "PVC name \"" + claim + "\": " + problem));
        }
      }
      default -> StorageSourceChecks.validate(type, volume.json().object(type), at);
    }
    LocalObjectReference secret = volume.csiOrEmpty().nodePublishSecretRef();
    if (type.equals("csi") && secret != null) {
      if (secret.name().isEmpty()) {
        at.at("nodePublishSecretRef", "name").required("");
      } else {
        at.at("name").requireName(secret.name(), NameRule.DNS_SUBDOMAIN);
      }
    }
    ISCSIVolumeSource iscsi = volume.iscsiOrEmpty();
    errors
        .at("name")
        .require(
            iscsi.initiatorName() == null
                || volume.name().length() + iscsi.targetPortal().length() < 64,
            volume.name(),
            "Total length of <volume name>:<iscsi.targetPortal> must be under 64 characters if iscsi.initiatorName is specified.");
    types.stream()
        .skip(1)
        .forEach(
            other ->
                errors
                    .at(other.equals("cephfs") ? "cephFS" : other)
                    .forbidden("may not specify more than 1 volume type"));
  }

  private static void claimTemplate(
      @Nullable PersistentVolumeClaimTemplate template, FieldErrors errors) {
    if (template == null) {
      errors.required("");
      return;
    }
    templateMetadata(template.metadata(), errors.at("metadata"));
    ClaimSpecChecks.validate(template.spec(), errors.at("spec"));
  }

  /// A template for a claim may set labels and annotations, and nothing else.
  public static void templateMetadata(ObjectMeta metadata, FieldErrors errors) {
    LabelChecks.annotations(metadata.annotations(), errors.at("annotations"));
    LabelChecks.labels(metadata.labels(), errors.at("labels"));
    metadata
        .json()
        .without("annotations")
        .without("labels")
        .forEach(
            (field, value) -> {
              if (!Codec.isEmpty(value)) {
                errors.at(field).forbidden("cannot be set");
              }
            });
  }
}
