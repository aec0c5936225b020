package kemudi.model.storage;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import kemudi.model.api.core.Node;
import kemudi.model.api.core.NodeSelector;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.api.core.PersistentVolumeClaimSpec;
import kemudi.model.api.core.PersistentVolumeSpec;
import kemudi.model.object.ObjectKey;
import kemudi.model.selector.Selector;
import kemudi.model.value.Quantity;
import kemudi.model.workload.NodeSelection;

/// Which volume suits a claim.
public final class VolumeMatch {
  private static final Comparator<PersistentVolume> TIGHTEST_FIRST =
      Comparator.comparingInt((PersistentVolume volume) -> volume.spec().accessModes().size())
          .thenComparing(volume -> size(volume.spec().capacity()))
          .thenComparing(PersistentVolume::name);

  private VolumeMatch() {}

  /// The claim that a volume points at, if any.
  public static Optional<ObjectKey> claimOf(PersistentVolume volume) {
    return Optional.ofNullable(volume.spec().claimRef())
        .map(claim -> new ObjectKey(claim.namespace(), claim.name()));
  }

  /// Whether the volume points at this claim, and not at an earlier one of its name.
  public static boolean isReservedFor(PersistentVolume volume, PersistentVolumeClaim claim) {
    String uid = volume.spec().claimRefOrEmpty().uid();
    return claimOf(volume).equals(Optional.of(claim.key()))
        && (uid.isEmpty() || uid.equals(claim.uid()));
  }

  /// The volume, pointing at this very claim.
  public static PersistentVolume reserve(PersistentVolume volume, PersistentVolumeClaim claim) {
    if (volume.spec().claimRefOrEmpty().uid().equals(claim.uid())) {
      return volume;
    }
    PersistentVolume reserved = volume.editSpec(spec -> spec.withClaimRef(claim.reference()));
    return isReservedFor(volume, claim)
        ? reserved
        : reserved.editMetadata(
            metadata -> metadata.putInAnnotations(Claims.BOUND_BY_CONTROLLER, "yes"));
  }

  /// A usable volume that is set aside for the claim. Its class and labels do not count.
  public static Optional<PersistentVolume> reserved(
      PersistentVolumeClaim claim, List<PersistentVolume> volumes) {
    return volumes.stream()
        .filter(volume -> isReservedFor(volume, claim) && shortcoming(volume, claim).isEmpty())
        .min(TIGHTEST_FIRST);
  }

  /// Of the free volumes that suit the claim, the one that wastes least.
  public static Optional<PersistentVolume> free(
      PersistentVolumeClaim claim, List<PersistentVolume> volumes) {
    return volumes.stream()
        .filter(volume -> volume.status().phase().equals("Available") && isFreeFor(volume, claim))
        .min(TIGHTEST_FIRST);
  }

  /// Whether nobody has the volume and it suits the claim, though it may not be `Available` yet.
  public static boolean isFreeFor(PersistentVolume volume, PersistentVolumeClaim claim) {
    return volume.spec().claimRef() == null
        && mismatch(volume, claim).isEmpty()
        && Selector.of(claim.spec().selectorOrEmpty()).matches(volume.labels());
  }

  /// Why a free volume cannot serve a claim, in upstream's words.
  public static Optional<String> mismatch(PersistentVolume volume, PersistentVolumeClaim claim) {
    return shortcoming(volume, claim)
        .or(
            () ->
                Claims.className(volume).equals(Claims.className(claim))
                    ? Optional.empty()
                    : Optional.of("storageClassName does not match"));
  }

  private static Optional<String> shortcoming(
      PersistentVolume volume, PersistentVolumeClaim claim) {
    PersistentVolumeSpec has = volume.spec();
    PersistentVolumeClaimSpec wants = claim.spec();
    if (volume.isDeleting()) {
      return Optional.of("the volume is marked for deletion \"" + volume.name() + "\"");
    } else if (size(has.capacity()).compareTo(size(wants.resources().requests())) < 0) {
      return Optional.of("requested PV is too small");
    } else if (!has.volumeAttributesClassNameOr("").equals(wants.volumeAttributesClassNameOr(""))) {
      return Optional.of("volumeAttributesClassName does not match");
    } else if (!has.volumeModeOr("Filesystem").equals(wants.volumeModeOr("Filesystem"))) {
      return Optional.of("incompatible volumeMode");
    } else if (!has.accessModes().containsAll(wants.accessModes())) {
      return Optional.of("incompatible accessMode");
    }
    return Optional.empty();
  }

  public static boolean isReachableFrom(PersistentVolume volume, Node node) {
    NodeSelector required = volume.spec().nodeAffinityOrEmpty().required();
    return required == null || NodeSelection.matches(required, node);
  }

  private static Quantity size(Map<String, Quantity> resources) {
    return resources.getOrDefault("storage", Quantity.ZERO);
  }
}
