package kemudi.server.kinds.storage;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.PersistentVolumeClaimStatus;
import kemudi.model.api.core.TypedLocalObjectReference;
import kemudi.model.api.core.TypedObjectReference;
import kemudi.model.object.ResourceType;
import kemudi.model.value.Quantity;
import kemudi.model.workload.defaults.VolumeDefaults;
import kemudi.server.kinds.pod.volume.ClaimSpecChecks;
import kemudi.server.kinds.pod.volume.VolumeWarnings;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Subresource;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The PersistentVolumeClaim kind.
final class ClaimRules implements KindRules<PersistentVolumeClaim> {
  @Override
  public ResourceType<PersistentVolumeClaim> type() {
    return PersistentVolumeClaim.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.shortNames("pvc").with(Trait.RETURNS_DELETED, Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public PersistentVolumeClaim withDefaults(PersistentVolumeClaim claim) {
    return claim
        .editSpec(VolumeDefaults::claim)
        .editStatus(
            status ->
                status
                    .withPhase(status.phase().isEmpty() ? "Pending" : status.phase())
                    .withCapacity(VolumeDefaults.rounded(status.capacity()))
                    .withAllocatedResources(VolumeDefaults.rounded(status.allocatedResources())));
  }

  @Override
  public PersistentVolumeClaim prepareCreate(PersistentVolumeClaim claim, WriteContext context) {
    return claim
        .editSpec(ClaimRules::withMatchingSources)
        .editStatus(status -> status.withPhase("Pending"));
  }

  @Override
  public PersistentVolumeClaim prepareUpdate(
      PersistentVolumeClaim claim, PersistentVolumeClaim old, WriteContext context) {
    // A claim that has a source may not lose it, so a wrong one is refused instead of dropped.
    return claim.editSpec(
        spec ->
            old.spec().dataSource() != null
                    && spec.dataSource() != null
                    && spec.dataSourceRef() == null
                ? spec.withDataSourceRef(new TypedObjectReference(spec.dataSourceOrEmpty().json()))
                : withMatchingSources(spec));
  }

  /// Either of `dataSource` and `dataSourceRef` fills the other. Alone, the older one may name only
  /// a claim or a snapshot, and a source in another namespace is an alpha feature.
  private static PersistentVolumeClaimSpec withMatchingSources(PersistentVolumeClaimSpec spec) {
    if (!spec.dataSourceRefOrEmpty().namespaceOr("").isEmpty()) {
      return withMatchingSources(spec.withDataSourceRef(null));
    }
    TypedLocalObjectReference source = spec.dataSource();
    if (spec.dataSourceRef() != null) {
      return source != null
          ? spec
          : spec.withDataSource(
              new TypedLocalObjectReference(
                  spec.dataSourceRefOrEmpty().json().without("namespace")));
    }
    boolean known =
        source != null
            && List.of("/PersistentVolumeClaim", "snapshot.storage.k8s.io/VolumeSnapshot")
                .contains(source.apiGroupOr("") + "/" + source.kind());
    return known
        ? spec.withDataSourceRef(new TypedObjectReference(spec.dataSourceOrEmpty().json()))
        : spec.withDataSource(null);
  }

  @Override
  public void validate(PersistentVolumeClaim claim, FieldErrors errors) {
    ClaimSpecChecks.validate(claim.spec(), errors.at("spec"));
  }

  @Override
  public void validateUpdate(
      PersistentVolumeClaim claim, PersistentVolumeClaim old, FieldErrors errors) {
    ClaimUpdates.validate(claim, old, errors);
  }

  @Override
  public List<String> warnings(PersistentVolumeClaim claim) {
    List<String> warnings = new ArrayList<>(ClassAnnotation.warning(claim));
    VolumeWarnings.claim(claim.spec(), "spec", warnings::add);
    return warnings;
  }

  @Override
  public List<Subresource<PersistentVolumeClaim>> subresources() {
    return List.of(
        Subresource.status(
            (claim, _, errors) ->
                ClaimUpdates.validateStatus(claim.status(), errors.at("status"))));
  }

  @Override
  public List<Column<PersistentVolumeClaim>> columns() {
    return List.of(
        Column.objectName(),
        Column.text(
            "Status",
            claim ->
                claim.metadata().deletionTimestamp() == null
                    ? claim.status().phase()
                    : "Terminating"),
        Column.text("Volume", claim -> claim.spec().volumeName()),
        ofVolume(
            "Capacity",
            status -> status.capacity().getOrDefault("storage", Quantity.ZERO).toString()),
        ofVolume("Access Modes", status -> AccessModes.abbreviated(status.accessModes())),
        Column.text(
            "StorageClass",
            claim -> ClassAnnotation.or(claim, claim.spec().storageClassNameOr(""))),
        Column.text(
            "VolumeAttributesClass", claim -> claim.spec().volumeAttributesClassNameOr("<unset>")),
        Column.age(),
        Column.<PersistentVolumeClaim>text(
                "VolumeMode", claim -> claim.spec().volumeModeOr("<unset>"))
            .wide());
  }

  /// A column that is blank until the claim has a volume.
  private static Column<PersistentVolumeClaim> ofVolume(
      String name, Function<PersistentVolumeClaimStatus, String> cell) {
    return Column.text(
        name, claim -> claim.spec().volumeName().isEmpty() ? "" : cell.apply(claim.status()));
  }
}
