package kemudi.server.controllers.volumes;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.core.PersistentVolume;
import kemudi.model.api.core.PersistentVolumeClaim;
import kemudi.model.storage.Claims;

/// Decides what becomes of a volume whose claim is gone, or went elsewhere. Binding is
/// [ClaimPlanner]'s.
final class VolumePlanner {
  private VolumePlanner() {}

  /// `named` is the claim that now has the name which the volume points at.
  static List<BindStep> plan(PersistentVolume volume, Optional<PersistentVolumeClaim> named) {
    String uid = volume.spec().claimRefOrEmpty().uid();
    if (uid.isEmpty()) {
      return write(volume, inPhase(volume, "Available", ""));
    } else if (named.isEmpty() || !named.get().uid().equals(uid)) {
      return release(volume);
    }
    String chosen = named.get().spec().volumeName();
    if (chosen.isEmpty() || chosen.equals(volume.name())) {
      return List.of();
    } else if (volume.annotations().containsKey(Claims.PROVISIONED_BY)
        && volume.spec().persistentVolumeReclaimPolicy().equals("Delete")) {
      return release(volume);
    }
    return write(
        volume,
        volume.annotations().containsKey(Claims.BOUND_BY_CONTROLLER)
            ? volume
                .editSpec(spec -> spec.withClaimRef(null))
                .editMetadata(
                    metadata -> metadata.removeFromAnnotations(Claims.BOUND_BY_CONTROLLER))
            : volume.editSpec(spec -> spec.editClaimRef(claim -> claim.withUid(""))));
  }

  /// A provisioner deletes what it made once that is `Released`. Nothing else is ever wiped.
  private static List<BindStep> release(PersistentVolume volume) {
    String policy = volume.spec().persistentVolumeReclaimPolicy();
    if (volume.status().phase().equals("Failed")) {
      return List.of();
    } else if (policy.equals("Recycle")) {
      return fail(
          volume,
          "VolumeFailedRecycle",
          "kemudi does not recycle volumes: empty it by hand, then remove its claimRef");
    } else if (policy.equals("Delete")
        && !volume.annotations().containsKey(Claims.PROVISIONED_BY)
        && volume.spec().csi() == null) {
      return fail(
          volume,
          "VolumeFailedDelete",
          "no provisioner made this volume, so none deletes it: remove its data and the volume by hand");
    }
    return write(volume, inPhase(volume, "Released", ""));
  }

  private static List<BindStep> fail(PersistentVolume volume, String reason, String message) {
    return List.of(
        new BindStep.WriteVolume(volume, inPhase(volume, "Failed", message)),
        new BindStep.Warn(reason, message));
  }

  static PersistentVolume inPhase(PersistentVolume volume, String phase, String message) {
    return volume.status().phase().equals(phase)
        ? volume
        : volume.editStatus(status -> status.withPhase(phase).withMessage(message));
  }

  private static List<BindStep> write(PersistentVolume before, PersistentVolume after) {
    return after.equals(before) ? List.of() : List.of(new BindStep.WriteVolume(before, after));
  }
}
