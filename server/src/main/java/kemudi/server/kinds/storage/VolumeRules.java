package kemudi.server.kinds.storage;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import kemudi.model.api.core.NodeSelectorTerm;
import kemudi.model.api.core.ObjectReference;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;
import kemudi.server.kinds.pod.volume.VolumeWarnings;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;
import org.jspecify.annotations.Nullable;

/// The PersistentVolume kind.
final class VolumeRules implements KindRules<PersistentVolume> {
  @Override
  public ResourceType<PersistentVolume> type() {
    return PersistentVolume.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("pv").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public PersistentVolume withDefaults(PersistentVolume volume) {
    return volume
        .editSpec(
            spec ->
                VolumeSpecs.withSourceDefaults(spec)
                    .withVolumeMode(spec.volumeModeOr("Filesystem"))
                    .withPersistentVolumeReclaimPolicy(
                        spec.persistentVolumeReclaimPolicy().isEmpty()
                            ? "Retain"
                            : spec.persistentVolumeReclaimPolicy()))
        .editStatus(status -> status.phase().isEmpty() ? status.withPhase("Pending") : status);
  }

  @Override
  public PersistentVolume prepareCreate(PersistentVolume volume, WriteContext context) {
    return volume.editStatus(
        status -> status.withPhase("Pending").withLastPhaseTransitionTime(context.now()));
  }

  @Override
  public void validate(PersistentVolume volume, FieldErrors errors) {
    VolumeSpecs.validate(volume.spec(), errors.at("spec"));
  }

  @Override
  public void validateUpdate(PersistentVolume volume, PersistentVolume old, FieldErrors errors) {
    PersistentVolumeSpec spec = volume.spec();
    PersistentVolumeSpec before = old.spec();
    // A driver that learns to expand volumes may be given the secret for it afterwards.
    PersistentVolumeSpec comparable =
        spec.csi() != null && before.csiOrEmpty().controllerExpandSecretRef() == null
            ? spec.editCsi(csi -> csi.withControllerExpandSecretRef(null))
            : spec;
    if (!VolumeSources.of(comparable).equals(VolumeSources.of(before))) {
      errors
          .at("spec", "persistentvolumesource")
          .forbidden("spec.persistentvolumesource is immutable after creation");
    }
    errors.at("volumeMode").requireUnchanged(spec.volumeMode(), before.volumeMode());
    if (before.nodeAffinity() != null) {
      errors
          .at("nodeAffinity")
          .require(
              TopologyLabels.modernized(spec.nodeAffinityOrEmpty())
                  .equals(TopologyLabels.modernized(before.nodeAffinityOrEmpty())),
              spec.nodeAffinity(),
              "field is immutable, except for updating from beta label to GA");
    }
    if (before.volumeAttributesClassName() != null && spec.volumeAttributesClassName() == null) {
      errors
          .at("spec", "volumeAttributesClassName")
          .forbidden("update from non-nil value to nil is forbidden");
    }
  }

  @Override
  public List<String> warnings(PersistentVolume volume) {
    List<String> warnings = new ArrayList<>(ClassAnnotation.warning(volume));
    PersistentVolumeSpec spec = volume.spec();
    if (spec.persistentVolumeReclaimPolicy().equals("Recycle")) {
      warnings.add(
          "spec.persistentVolumeReclaimPolicy: The Recycle reclaim policy is deprecated. Instead, the recommended approach is to use dynamic provisioning.");
    }
    List<NodeSelectorTerm> terms = spec.nodeAffinityOrEmpty().requiredOrEmpty().nodeSelectorTerms();
    for (int term = 0; term < terms.size(); term++) {
      warnings.addAll(
          TopologyLabels.warnings(
              terms.get(term).json().array("matchExpressions"),
              "spec.nodeAffinity.required.nodeSelectorTerms[" + term + "].matchExpressions",
              (key, why) -> key + " is " + why));
    }
    VolumeWarnings.retiredSources(spec.json(), "spec", warnings::add);
    return warnings;
  }

  @Override
  public List<Subresource<PersistentVolume>> subresources() {
    return List.of(Subresource.<PersistentVolume>status().merging(VolumeRules::withPhaseTime));
  }

  /// A change of phase is stamped, unless its writer gave a time of its own.
  private static PersistentVolume withPhaseTime(
      PersistentVolume volume, PersistentVolume old, WriteContext context) {
    Instant given = volume.status().lastPhaseTransitionTime();
    Instant before = old.status().lastPhaseTransitionTime();
    if (volume.status().phase().equals(old.status().phase())) {
      return given == null
          ? volume.editStatus(status -> status.withLastPhaseTransitionTime(before))
          : volume;
    }
    return given == null || given.equals(before)
        ? volume.editStatus(status -> status.withLastPhaseTransitionTime(context.now()))
        : volume;
  }

  @Override
  public List<Column<PersistentVolume>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Capacity",
            volume -> volume.spec().capacity().getOrDefault("storage", Quantity.ZERO).toString()),
        Column.text("Access Modes", volume -> AccessModes.abbreviated(volume.spec().accessModes())),
        Column.text("Reclaim Policy", volume -> volume.spec().persistentVolumeReclaimPolicy()),
        Column.text(
            "Status",
            volume ->
                volume.metadata().deletionTimestamp() == null
                    ? volume.status().phase()
                    : "Terminating"),
        Column.text("Claim", volume -> claim(volume.spec().claimRef())),
        Column.text(
            "StorageClass", volume -> ClassAnnotation.or(volume, volume.spec().storageClassName())),
        Column.text(
            "VolumeAttributesClass",
            volume -> volume.spec().volumeAttributesClassNameOr("<unset>")),
        Column.text("Reason", volume -> volume.status().reason()),
        Column.age(),
        Column.<PersistentVolume>text("VolumeMode", volume -> volume.spec().volumeModeOr("<unset>"))
            .wide());
  }

  private static String claim(@Nullable ObjectReference claim) {
    return claim == null ? "" : claim.namespace() + "/" + claim.name();
  }
}
