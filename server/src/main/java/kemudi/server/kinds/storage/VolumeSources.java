package kemudi.server.kinds.storage;

import java.util.List;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.api.core.SecretReference;
import kemudi.model.json.JsonObject;
import kemudi.model.value.NameRule;
import kemudi.server.kinds.pod.volume.PathChecks;
import kemudi.server.kinds.pod.volume.StorageSourceChecks;
import kemudi.server.validation.FieldErrors;

/// Checks where a PersistentVolume's data lies. Most sources are those of a pod's volumes, but that
/// they name the namespace of whatever they refer to.
final class VolumeSources {
  /// Of several that are set, the first in this order is checked and the rest are refused.
  private static final List<String> TYPES =
      List.of(
          "hostPath",
          "gcePersistentDisk",
          "awsElasticBlockStore",
          "glusterfs",
          "flocker",
          "nfs",
          "rbd",
          "quobyte",
          "cephfs",
          "iscsi",
          "cinder",
          "fc",
          "flexVolume",
          "azureFile",
          "vsphereVolume",
          "photonPersistentDisk",
          "portworxVolume",
          "azureDisk",
          "scaleIO",
          "local",
          "storageos",
          "csi");

  private VolumeSources() {}

  /// The part of a spec that names its source.
  static JsonObject of(PersistentVolumeSpec spec) {
    return spec.json().map((key, value) -> TYPES.contains(key) ? value : null);
  }

  static void validate(PersistentVolumeSpec spec, FieldErrors errors) {
    List<String> types = TYPES.stream().filter(spec.json()::has).toList();
    if (types.isEmpty()) {
      errors.required("must specify a volume type");
      return;
    }
    source(types.getFirst(), spec, errors.at(blamed(types.getFirst())));
    types.stream()
        .skip(1)
        .forEach(
            type ->
                errors
                    .at(type.equals("cephfs") ? "cephFS" : type)
                    .forbidden("may not specify more than 1 volume type"));
  }

  private static String blamed(String type) {
    return type.equals("gcePersistentDisk") ? "persistentDisk" : type;
  }

  private static void source(String type, PersistentVolumeSpec spec, FieldErrors errors) {
    JsonObject source = spec.json().object(type);
    StorageSourceChecks.validate(type, source, errors);
    switch (type) {
      case "local" -> {
        String path = source.string("path");
        if (errors.at("path").requireSet(path)) {
          errors.at("path").require(!PathChecks.hasBacksteps(path), path, "must not contain '..'");
        }
      }
      case "csi" -> csi(source, errors);
      case "azureFile" -> {
        if (spec.azureFileOrEmpty().secretNamespace() != null) {
          errors.at("secretNamespace").requireSet(source.string("secretNamespace"));
        }
      }
      case "glusterfs" -> {
        String namespace = source.string("endpointsNamespace");
        FieldErrors at = errors.at("endpointsNamespace");
        if (source.has("endpointsNamespace")
            && at.require(
                !namespace.isEmpty(),
                namespace,
                "if the endpointnamespace is set, it must be a valid namespace name")) {
          at.requireName(namespace, NameRule.DNS_LABEL);
        }
      }
      case "cinder", "storageos" -> {
        if (source.has("secretRef")) {
          errors
              .at("secretRef", "namespace")
              .requireSet(source.object("secretRef").string("namespace"));
        }
      }
      case "iscsi" -> {
        if (source.has("secretRef")) {
          errors.at("secretRef", "name").requireSet(source.object("secretRef").string("name"));
        }
      }
      default -> {}
    }
  }

  private static void csi(JsonObject source, FieldErrors errors) {
    errors.at("volumeHandle").requireSet(source.string("volumeHandle"));
    for (String field :
        List.of(
            "controllerPublishSecretRef",
            "controllerExpandSecretRef",
            "nodePublishSecretRef",
            "nodeExpandSecretRef")) {
      if (source.has(field)) {
        SecretReference secret = new SecretReference(source.object(field));
        errors.at(field, "name").requireSetName(secret.name(), NameRule.DNS_SUBDOMAIN);
        errors.at(field, "namespace").requireSetName(secret.namespace(), NameRule.DNS_LABEL);
      }
    }
  }
}
