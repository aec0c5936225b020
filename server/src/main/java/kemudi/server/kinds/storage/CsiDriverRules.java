package kemudi.server.kinds.storage;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import kemudi.model.api.storage.CSIDriver;
import kemudi.model.api.storage.CSIDriverSpec;
import kemudi.model.api.storage.TokenRequest;
import kemudi.model.object.ResourceType;
import kemudi.server.rules.Column;
import kemudi.server.rules.KindRules;
import kemudi.server.rules.Trait;
import kemudi.server.rules.Traits;
import kemudi.server.rules.WriteContext;
import kemudi.server.validation.FieldErrors;

/// The CSIDriver kind.
final class CsiDriverRules implements KindRules<CSIDriver> {
  @Override
  public ResourceType<CSIDriver> type() {
    return CSIDriver.TYPE;
  }

  @Override
  public Traits traits() {
    return Traits.USUAL.with(
        Trait.GENERATION,
        Trait.RETURNS_DELETED,
        Trait.VERSION_REQUIRED,
        Trait.QUALIFIED_FINALIZERS);
  }

  @Override
  public CSIDriver withDefaults(CSIDriver driver) {
    return driver.editSpec(
        spec ->
            spec.withAttachRequired(spec.attachRequiredOr(true))
                .withPodInfoOnMount(spec.podInfoOnMountOr(false))
                .withStorageCapacity(spec.storageCapacityOr(false))
                .withRequiresRepublish(spec.requiresRepublishOr(false))
                .withSeLinuxMount(spec.seLinuxMountOr(false))
                .withFsGroupPolicy(spec.fsGroupPolicyOr("ReadWriteOnceWithFSType"))
                .withVolumeLifecycleModes(
                    spec.volumeLifecycleModes().isEmpty()
                        ? List.of("Persistent")
                        : spec.volumeLifecycleModes()));
  }

  /// A driver has no generation until its spec first changes.
  @Override
  public CSIDriver prepareCreate(CSIDriver driver, WriteContext context) {
    return withoutUpdatePeriod(driver).editMetadata(metadata -> metadata.withGeneration(0));
  }

  @Override
  public CSIDriver prepareUpdate(CSIDriver driver, CSIDriver old, WriteContext context) {
    return withoutUpdatePeriod(driver);
  }

  /// Drops a field whose feature is off in this version.
  private static CSIDriver withoutUpdatePeriod(CSIDriver driver) {
    return driver.editSpec(spec -> spec.withNodeAllocatableUpdatePeriodSeconds(null));
  }

  @Override
  public void validate(CSIDriver driver, FieldErrors errors) {
    CSIDriverSpec spec = driver.spec();
    errors
        .at("spec", "fsGroupPolicy")
        .requireOneOf(spec.fsGroupPolicyOr(""), "File", "None", "ReadWriteOnceWithFSType");
    spec.volumeLifecycleModes()
        .forEach(
            mode ->
                errors
                    .at("spec", "volumeLifecycleModes")
                    .requireOneOf(mode, "Persistent", "Ephemeral"));
    Set<String> audiences = new HashSet<>();
    errors
        .at("spec", "tokenRequests")
        .each(
            spec.tokenRequests(),
            (request, at) -> {
              if (audiences.add(request.audience())) {
                lifetime(request, at.at("expirationSeconds"));
              } else {
                at.at("audience").duplicate(request.audience());
              }
            });
  }

  private static void lifetime(TokenRequest request, FieldErrors errors) {
    Long seconds = request.expirationSeconds();
    if (seconds != null) {
      errors.require(seconds >= 600, seconds, "may not specify a duration less than 10 minutes");
      errors.require(
          seconds <= 1L << 32, seconds, "may not specify a duration larger than 2^32 seconds");
    }
  }

  @Override
  public void validateUpdate(CSIDriver driver, CSIDriver old, FieldErrors errors) {
    errors
        .at("spec", "attachedRequired")
        .requireUnchanged(driver.spec().attachRequired(), old.spec().attachRequired());
    errors
        .at("spec", "volumeLifecycleModes")
        .requireUnchanged(driver.spec().volumeLifecycleModes(), old.spec().volumeLifecycleModes());
  }

  @Override
  public List<String> warnings(CSIDriver driver) {
    return Csi.warning(type());
  }

  @Override
  public List<Column<CSIDriver>> columns() {
    return List.of(
        Column.objectName(),
        Column.flag("AttachRequired", driver -> driver.spec().attachRequiredOr(true)),
        Column.flag("PodInfoOnMount", driver -> driver.spec().podInfoOnMountOr(false)),
        Column.flag("StorageCapacity", driver -> driver.spec().storageCapacityOr(false)),
        Column.text(
            "TokenRequests",
            driver ->
                driver.spec().tokenRequests().isEmpty()
                    ? "<unset>"
                    : driver.spec().tokenRequests().stream()
                        .map(TokenRequest::audience)
                        .collect(joining(","))),
        Column.flag("RequiresRepublish", driver -> driver.spec().requiresRepublishOr(false)),
        Column.text("Modes", driver -> String.join(",", driver.spec().volumeLifecycleModes())),
        Column.age());
  }
}
