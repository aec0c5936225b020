package kemudi.server.kinds.pod.volume;

import java.util.LinkedHashSet;
import java.util.List;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.TypedObjectReference;
import kemudi.model.value.NameRule;
import kemudi.model.value.Quantity;
import kemudi.server.validation.FieldErrors;
import kemudi.server.validation.LabelChecks;

/// Checks the spec of a PersistentVolumeClaim, or of a template for one.
public final class ClaimSpecChecks {
  private ClaimSpecChecks() {}

  public static void validate(PersistentVolumeClaimSpec spec, FieldErrors errors) {
    if (spec.accessModes().isEmpty()) {
      errors.at("accessModes").required("at least 1 access mode is required");
    }
    LabelChecks.selector(spec.selector(), errors.at("selector"));
    accessModes(spec.accessModes(), errors.at("accessModes"));
    Quantity size = spec.resources().requests().get("storage");
    if (size == null) {
      errors.at("resources").key("storage").required("");
    } else {
      errors
          .at("resources")
          .key("storage")
          .require(size.signum() > 0, size, "must be greater than zero");
    }
    className(spec.storageClassNameOr(""), errors.at("storageClassName"));
    errors.at("volumeMode").requireOneOf(spec.volumeModeOr("Filesystem"), "Block", "Filesystem");
    for (String field : List.of("dataSource", "dataSourceRef")) {
      if (spec.json().has(field)) {
        source(new TypedObjectReference(spec.json().object(field)), errors.at(field));
      }
    }
    if (spec.dataSource() != null && spec.dataSourceRef() != null) {
      errors.require(
          spec.dataSourceOrEmpty()
              .json()
              .equals(spec.dataSourceRefOrEmpty().json().without("namespace")),
          spec.dataSource(),
          "must match dataSourceRef");
    }
    className(spec.volumeAttributesClassNameOr(""), errors.at("volumeAttributesClassName"));
  }

  public static void accessModes(List<String> modes, FieldErrors errors) {
    int valid = 0;
    for (String mode : new LinkedHashSet<>(modes)) {
      valid +=
          errors.requireOneOf(
                  mode, "ReadOnlyMany", "ReadWriteMany", "ReadWriteOnce", "ReadWriteOncePod")
              ? 1
              : 0;
    }
    if (valid > 1 && modes.contains("ReadWriteOncePod")) {
      errors.forbidden("may not use ReadWriteOncePod with other access modes");
    }
  }

  private static void className(String name, FieldErrors errors) {
    if (!name.isEmpty()) {
      errors.requireName(name, NameRule.DNS_SUBDOMAIN);
    }
  }

  private static void source(TypedObjectReference source, FieldErrors errors) {
    errors.at("name").requireSet(source.name());
    errors.at("kind").requireSet(source.kind());
    if (source.apiGroupOr("").isEmpty()) {
      errors.require(
          source.kind().equals("PersistentVolumeClaim"),
          source.kind(),
          "must be 'PersistentVolumeClaim' when referencing the default apiGroup");
    } else {
      errors.at("apiGroup").requireName(source.apiGroupOr(""), NameRule.DNS_SUBDOMAIN);
    }
    if (!source.namespaceOr("").isEmpty()) {
      errors.at("namespace").requireName(source.namespaceOr(""), NameRule.DNS_LABEL);
    }
  }
}
