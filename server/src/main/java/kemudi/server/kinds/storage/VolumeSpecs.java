package kemudi.server.kinds.storage;

import java.util.List;
import java.util.Map;
import java.util.Set;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.kinds.pod.spec.AffinityChecks;
import kemudi.server.kinds.pod.volume.ClaimSpecChecks;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// Defaults and checks the spec of a PersistentVolume, which a VolumeAttachment may also hold.
final class VolumeSpecs {
  private VolumeSpecs() {}

  static PersistentVolumeSpec withSourceDefaults(PersistentVolumeSpec spec) {
    PersistentVolumeSpec result = spec.withCapacity(VolumeDefaults.rounded(spec.capacity()));
    if (spec.hostPath() != null) {
      result = result.editHostPath(source -> source.withType(source.typeOr("")));
    }
    if (spec.azureDisk() != null) {
      result = result.editAzureDisk(source -> source.withReadOnly(source.readOnlyOr(false)));
    }
    return result;
  }

  static void validate(PersistentVolumeSpec spec, FieldErrors errors) {
    accessModes(spec, errors.at("accessModes"));
    capacity(spec.capacity(), errors.at("capacity"));
    String policy = spec.persistentVolumeReclaimPolicy();
    errors.at("persistentVolumeReclaimPolicy").requireOneOf(policy, "Delete", "Recycle", "Retain");
    if (spec.nodeAffinity() != null) {
      affinity(spec.nodeAffinityOrEmpty().required(), errors.at("nodeAffinity", "required"));
    } else if (spec.local() != null) {
      errors.at("nodeAffinity").required("Local volume requires node affinity");
    }
    VolumeSources.validate(spec, errors);
    if (policy.equals("Recycle") && spec.hostPathOrEmpty().path().matches("/[/.]*")) {
      errors
          .at("persistentVolumeReclaimPolicy")
          .forbidden("may not be 'recycle' for a hostPath mount of '/'");
    }
    if (!spec.storageClassName().isEmpty()) {
      errors.at("storageClassName").requireName(spec.storageClassName(), NameRule.DNS_SUBDOMAIN);
    }
    errors.at("volumeMode").requireOneOf(spec.volumeModeOr("Filesystem"), "Block", "Filesystem");
    attributesClass(spec, errors);
  }

  /// For the spec in an attachment, which says how to reach a CSI volume and nothing about claims.
  static void validateInline(PersistentVolumeSpec spec, FieldErrors errors) {
    String inline = "in the context of inline volumes";
    for (String field : List.of("claimRef", "capacity", "nodeAffinity", "storageClassName")) {
      if (spec.json().has(field)) {
        errors.at(field).forbidden("may not be specified " + inline);
      }
    }
    if (spec.csi() == null) {
      errors.at("csi").required("has to be specified " + inline);
    }
    accessModes(spec, errors.at("accessModes"));
    if (!List.of("", "Retain").contains(spec.persistentVolumeReclaimPolicy())) {
      errors.at("persistentVolumeReclaimPolicy").forbidden("may only be Retain " + inline);
    }
    VolumeSources.validate(spec, errors);
    if (!spec.volumeModeOr("Filesystem").equals("Filesystem")) {
      errors
          .at("volumeMode")
          .forbidden("may not specify volumeMode other than Filesystem " + inline);
    }
    attributesClass(spec, errors);
  }

  private static void accessModes(PersistentVolumeSpec spec, FieldErrors errors) {
    if (spec.accessModes().isEmpty()) {
      errors.required("");
    }
    ClaimSpecChecks.accessModes(spec.accessModes(), errors);
  }

  private static void capacity(Map<String, Quantity> capacity, FieldErrors errors) {
    if (capacity.isEmpty()) {
      errors.required("");
    }
    if (!capacity.keySet().equals(Set.of("storage"))) {
      errors.notSupported(capacity, List.of("storage"));
    }
    capacity.forEach(
        (name, amount) -> {
          errors
              .key(name)
              .require(
                  amount.signum() >= 0, amount.longValue(), "must be a valid resource quantity");
          errors.key(name).require(amount.signum() > 0, amount, "must be greater than zero");
        });
  }

  private static void affinity(@Nullable NodeSelector required, FieldErrors errors) {
    if (required == null) {
      errors.required("must specify required node constraints");
    } else {
      AffinityChecks.nodeSelector(required, errors);
    }
  }

  private static void attributesClass(PersistentVolumeSpec spec, FieldErrors errors) {
    String name = spec.volumeAttributesClassName();
    if (name == null) {
      return;
    }
    if (name.isEmpty()) {
      errors.at("volumeAttributesClassName").required("an empty string is disallowed");
    } else {
      errors.at("volumeAttributesClassName").requireName(name, NameRule.DNS_SUBDOMAIN);
    }
    if (spec.csi() == null) {
      errors.at("csi").required("has to be specified when using volumeAttributesClassName");
    }
  }
}
